//! A Graphwar bot that fires straight at the nearest enemy, jumping as high as it may.

use arena_sdk::graphwar::{Game, Mode, Reply, Soldier};

fn aim(game: &Game, target: Soldier) -> Reply {
    let dx = target.x - game.shooter.x;
    let slope = (target.y - game.shooter.y) / dx;
    let straight = match game.mode {
        Mode::Curve => Reply::new(format!("{slope}*x")),
        Mode::FirstDerivative => Reply::new(slope.to_string()),
        Mode::SecondDerivative => Reply::new("0").angle(slope.atan().to_degrees()),
    };
    if game.max_jump > 0.0 {
        straight.jump(game.max_jump, dx)
    } else {
        straight
    }
}

fn main() {
    Game::matches("starter", |game| {
        while game.next_turn() {
            let range =
                |enemy: &Soldier| (enemy.x - game.shooter.x).hypot(enemy.y - game.shooter.y);
            let nearest = game
                .enemies
                .iter()
                .min_by(|a, b| range(a).total_cmp(&range(b)));
            game.end_turn(&aim(
                game,
                *nearest.expect("a frame lists at least one enemy"),
            ));
        }
    });
}
