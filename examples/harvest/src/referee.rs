use ignifx::prelude::*;

use crate::base::{Base, Delivered};

/// Calls out each delivery, and ends the game when a team has enough.
#[script(type_id = "harvest/Referee", allow_multiple = false)]
pub struct Referee {
    /// The score that wins.
    #[field(default = 10, min = 1)]
    goal: u32,
}

#[script]
impl Referee {
    fn awake(&mut self, cx: &mut Ctx) {
        println!("First team to {} crystals wins.", self.goal);
        self.subscribe(cx, Self::on_delivered);
    }

    fn on_delivered(&mut self, cx: &mut Ctx, delivery: &Delivered) -> Result {
        let score = delivery.base.require(cx)?.score;
        let team = cx.name(delivery.base.entity(cx)).unwrap_or_default();
        let gatherer = cx.name(delivery.by).unwrap_or_default();
        let time = cx.time().time();
        println!("{time:5.1} s  {gatherer} brings {} to {team}, now at {score}", delivery.crystals);
        if score >= self.goal {
            let best_rival =
                cx.query::<Base>().map(|(_, base)| base.score).filter(|&it| it < score).max();
            println!("{team} wins, {score} to {}.", best_rival.unwrap_or(score));
            cx.quit();
        }
        Ok(())
    }
}
