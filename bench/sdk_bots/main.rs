fn main() {
    let mut game = arena_sdk::halite::Game::init("ours");
    while game.next_turn() {
        for ship in game.my_ships() {
            if game.map.halite(ship.position) < 1000 {
                game.navigate(ship, game.me().shipyard);
            }
        }
        game.end_turn();
    }
}
