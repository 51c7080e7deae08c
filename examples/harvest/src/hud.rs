use ignifx::prelude::*;

use crate::base::{Base, Delivered};
use crate::referee::{Referee, Won};

/// Shows a team's score.
#[script(type_id = "harvest/Score", requires(HudText))]
pub struct Score {
    #[field]
    base: ComponentRef<Base>,
}

#[script]
impl Score {
    fn awake(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::on_delivered);
    }

    fn on_delivered(&mut self, cx: &mut Ctx, _: &Delivered) -> Result {
        let score = self.base.require(cx)?.score;
        let team = cx.name(self.base.entity(cx)).unwrap_or_default();
        cx.require::<HudText>()?.text = format!("{team}  {score}");
        Ok(())
    }
}

/// Names the winner, and then starts another match.
#[script(type_id = "harvest/Banner", requires(HudText))]
pub struct Banner;

#[script]
impl Banner {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        if !cx.is_headless() {
            cx.single_mut::<Referee>()?.quits = false;
            self.subscribe(cx, Self::on_won);
        }
        Ok(())
    }

    fn on_won(&mut self, cx: &mut Ctx, won: &Won) -> Result {
        cx.require::<HudText>()?.text = format!("{} wins!", won.team);
        self.start_coroutine(cx, Self::rematch());
        Ok(())
    }

    coroutine!(
        fn rematch(&mut self, cx: &mut Ctx) -> Result {
            yield wait_seconds(4.0);
            cx.load_scene(crate::ARENA).map(drop)
        }
    );
}
