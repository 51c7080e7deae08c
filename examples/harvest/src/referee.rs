use ignifx::prelude::*;

use crate::base::{Base, Delivered};

/// An event: a team has reached the goal.
pub struct Won {
    pub team: String,
}

/// Calls out each delivery, and ends the game when a team has enough.
#[script(type_id = "harvest/Referee", allow_multiple = false)]
pub struct Referee {
    /// The score that wins.
    #[field(default = 10, min = 1)]
    goal: u32,
    /// Whether a win ends the program, as it does when nobody is watching.
    #[init(true)]
    pub quits: bool,
    is_decided: bool,
}

#[script]
impl Referee {
    fn awake(&mut self, cx: &mut Ctx) {
        println!("First team to {} crystals wins.", self.goal);
        self.subscribe(cx, Self::on_delivered);
    }

    fn on_delivered(&mut self, cx: &mut Ctx, delivery: &Delivered) -> Result {
        if self.is_decided {
            return Ok(());
        }
        let score = delivery.base.require(cx)?.score;
        let team = cx.name(delivery.base.entity(cx)).unwrap_or_default();
        let gatherer = cx.name(delivery.by).unwrap_or_default();
        let time = cx.time().time();
        println!("{time:5.1} s  {gatherer} brings {} to {team}, now at {score}", delivery.crystals);
        if score >= self.goal {
            let best_rival =
                cx.query::<Base>().map(|(_, base)| base.score).filter(|&it| it < score).max();
            println!("{team} wins, {score} to {}.", best_rival.unwrap_or(score));
            let won = Won { team: team.to_owned() };
            cx.emit(won);
            self.is_decided = true;
            if self.quits {
                cx.quit();
            }
        }
        Ok(())
    }
}
