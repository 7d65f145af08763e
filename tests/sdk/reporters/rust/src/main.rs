//! Logs all that the SDK read. It must report and reply as reporters/python/bot.py does.

use std::fmt::Display;

use arena_sdk::catan::{self, Action, Event, Outcome};
use arena_sdk::halite::{self, Direction, Position};
use arena_sdk::{graphwar, log, metric, note, small, Config, Place};

macro_rules! say {
    ($($part:expr),*) => { log([$($part.to_string()),*].join(" ")) };
}

fn all<T: Display>(values: impl IntoIterator<Item = T>) -> String {
    values
        .into_iter()
        .map(|value| format!("{value} "))
        .collect()
}

fn maybe(value: Option<impl Display>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

fn annotate() {
    println!("stray");
    note("a \"quote\", a \\, a\nbreak and an é", Place::Turn, "");
    note("node", Place::Node(7), "red");
    note("", Place::Point(-1.5, 2.0), "#e69f00");
    metric("depth", 0.25);
}

fn digest(map: &halite::Map) -> i64 {
    let mut digest = 0;
    for y in -1..=map.height {
        for x in -1..=map.width {
            let cell = Position { x, y };
            let values = [
                map.halite(cell),
                map.ship_at(cell).map_or(0, |ship| ship.id + 1),
                map.structure_owner(cell).map_or(0, |seat| seat as i32 + 1),
                map.is_occupied(cell).into(),
                map.is_claimed(cell).into(),
                map.is_safe(cell).into(),
            ];
            digest = values.iter().fold(digest, |sum, &value| {
                (sum * 31 + i64::from(value)) % 1_000_003
            });
        }
    }
    digest
}

fn order(game: &mut halite::Game, ship: halite::Ship) {
    let target = Position {
        x: 3 * game.turn - 5 * ship.id,
        y: 7 * ship.id - game.turn,
    };
    let wrapped = game.map.wrap(target);
    let (inspired, mobile) = (game.is_inspired(ship), game.can_move(ship));
    say!(
        "ship",
        ship.id,
        inspired,
        mobile,
        game.dropoff_cost(ship),
        wrapped.x,
        wrapped.y,
        game.map.distance(ship.position, target),
        all(game.map.directions(ship.position, target))
    );
    game.move_ship(ship, Direction::CARDINALS[ship.id as usize % 4]);
    match (ship.id + game.turn) % 5 {
        0 => game.build(ship),
        1 => {}
        _ => say!("goes", game.navigate(ship, target)),
    }
}

fn halite() {
    let mut game = halite::Game::connect();
    let rules = game.constants;
    say!(
        "setup",
        game.seat,
        game.map.width,
        game.map.height,
        game.me().bank,
        rules.max_turns,
        rules.ship_cost,
        rules.dropoff_cost,
        rules.max_cargo,
        rules.extract_ratio,
        rules.move_cost_ratio
    );
    annotate();
    game.ready("reporter");
    while game.next_turn() {
        for player in &game.players {
            let structures = all(player.structures().flat_map(|cell| [cell.x, cell.y]));
            let ships = player
                .ships
                .iter()
                .flat_map(|s| [s.id, s.owner as i32, s.position.x, s.position.y, s.cargo]);
            say!(
                "player",
                player.seat,
                player.bank,
                structures,
                "ships",
                all(ships)
            );
        }
        game.map.claim(Position {
            x: game.turn,
            y: -1,
        });
        for ship in game.my_ships() {
            order(&mut game, ship);
        }
        if game.turn % 3 == 0 {
            game.spawn();
        }
        say!("turn", game.turn, game.turns_left(), digest(&game.map));
        game.end_turn();
    }
}

fn opening(config: &Config, players: usize, seat: usize) {
    let (seed, limit) = (
        config.get::<u64>("seed"),
        config.section("options").get::<u32>("turn_limit"),
    );
    let timeouts = ["turn_timeout", "init_timeout"].map(|key| maybe(config.get::<f64>(key)));
    say!(
        "opening",
        players,
        seat,
        maybe(seed),
        maybe(limit),
        all(timeouts)
    );
    annotate();
}

/// The verb, the numbers, then the names.
fn sorted(text: &str) -> String {
    let mut words: Vec<_> = text.split_whitespace().collect();
    words[1..].sort_by_key(|word| word.parse::<u32>().is_err());
    all(words)
}

fn describe(event: &Event) -> String {
    let (seat, text) = match event {
        Event::Gained { seat, resources } => (seat, format!("GAIN {}", all(resources))),
        Event::Ejected { seat } => (seat, "EJECTED".into()),
        Event::Acted {
            seat,
            action,
            outcome,
        } => {
            let outcome = match outcome {
                Some(Outcome::Dice(first, second)) => all([first, second]),
                Some(Outcome::Bought(card)) => card.to_string(),
                Some(Outcome::Stolen(resource)) => resource.to_string(),
                Some(Outcome::Taken(counts)) => all(counts),
                None => String::new(),
            };
            (seat, format!("{action} {outcome}"))
        }
    };
    format!("{seat} {}", sorted(&text))
}

fn catan_frame(game: &catan::Game) {
    say!(
        "turn",
        game.turn,
        game.current,
        game.prompt,
        game.offers_left,
        game.discards_left,
        game.deck_size,
        game.robber,
        maybe(game.longest_road),
        maybe(game.largest_army)
    );
    say!(
        "counts",
        all(game.hand),
        all(game.cards),
        all(game.bank),
        all(game.offered),
        all(game.wanted),
        game.hand[catan::Resource::Wheat],
        game.cards[catan::Card::Monopoly]
    );
    say!(
        "seats",
        all(game.seats.iter().flat_map(|s| [
            s.points,
            s.hand_size,
            s.card_count,
            s.knights,
            s.road_length
        ]))
    );
    let [settlements, cities] = [&game.board.settlements, &game.board.cities]
        .map(|map| all(map.iter().flat_map(|(a, b)| [a, b])));
    let roads = all(game
        .board
        .roads
        .iter()
        .flat_map(|((from, to), owner)| [from, to, owner]));
    say!("settlements", settlements, "cities", cities, "roads", roads);
    say!("events", all(game.events.iter().map(describe)));
    say!(
        "legal",
        all(game.legal.iter().map(|action| sorted(&action.to_string())))
    );
}

fn catan(game: &mut catan::Game) {
    opening(&game.config, game.players, game.seat);
    for tile in &game.board.tiles {
        say!(
            "tile",
            tile.id,
            maybe(tile.resource),
            tile.number,
            all(tile.cube),
            all(tile.nodes)
        );
    }
    for port in &game.board.ports {
        say!("port", port.id, maybe(port.resource), all(port.nodes));
    }
    while game.next_turn() {
        catan_frame(game);
        let offer = Action::Offer {
            give: [2, 0, 0, 0, 0],
            get: [0, 0, 0, 0, 1],
        };
        let listed = game.legal[game.turn as usize % game.legal.len()];
        game.end_turn(if game.offers_left > 0 && game.turn % 2 == 0 {
            &offer
        } else {
            &listed
        });
    }
    if !game.ranks.is_empty() {
        catan_frame(game);
        say!("end", all(&game.ranks), all(&game.scores));
    }
}

fn graphwar(game: &mut graphwar::Game) {
    opening(&game.config, game.players, game.seat);
    let obstacles = all(game
        .obstacles
        .iter()
        .flat_map(|o| [o.x, o.y, o.radius, o.height]));
    say!(
        "rules",
        game.mode,
        game.max_jump,
        game.turn_limit,
        obstacles
    );
    let soldiers =
        |side: &[graphwar::Soldier]| all(side.iter().flat_map(|s| [s.id as f64, s.x, s.y]));
    while game.next_turn() {
        say!(
            "turn",
            game.turn,
            soldiers(&[game.shooter]),
            "allies",
            soldiers(&game.allies),
            "enemies",
            soldiers(&game.enemies)
        );
        say!(
            "craters",
            all(game.craters.iter().flat_map(|c| [c.x, c.y, c.radius]))
        );
        say!(
            "shots",
            all(game
                .shots
                .iter()
                .map(|s| format!("{} {} {} {}", s.mine, s.end, s.x, s.y)))
        );
        note("shooter", game.shooter, "");
        let plain = graphwar::Reply::new("x/2");
        game.end_turn(&if game.turn % 3 == 0 {
            plain
        } else {
            plain.jump(2.5, 0.00001).angle(-30.0).back()
        });
    }
    say!("end", all(&game.ranks), all(&game.scores));
}

fn small(game: &mut small::Game) {
    if let Some(title) = game.config.section("options").get::<String>("title") {
        note(&title, Place::Turn, "");
    }
    opening(&game.config, game.players, game.seat);
    let visible = |text: &str| format!("[{}]", text.replace('\n', "|").replace(' ', "_"));
    while game.next_turn() {
        say!("board", visible(&game.board));
        say!("private", visible(&game.private));
        let played = game.played.iter();
        say!("played", all(played.map(|p| format!("{} [{}]", p.0, p.1))));
        say!("moves", all(game.moves.iter().map(|m| format!("[{m}]"))));
        let (observation, actions) = (all(&game.observation), all(&game.actions));
        say!("observation", observation, "actions", actions);
        game.end_turn(&game.moves[game.moves.len() - 1]);
    }
    say!("end", all(&game.ranks), all(&game.scores));
}

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("catan") => catan::Game::matches("reporter", catan),
        Some("graphwar") => graphwar::Game::matches("reporter", graphwar),
        Some("small") => small::Game::matches("reporter", small),
        _ => halite(),
    }
}
