"""Players in plain Python that make offers."""

from arena.games.catan import RESOURCES, Action, Player


class Trader(Player):
    def decide(self, view, actions):
        hand = view.hand
        most, least = max(RESOURCES, key=hand.get), min(RESOURCES, key=hand.get)
        if view.offers_left == view.options.offers_per_turn and hand[most] > hand[least]:
            return Action.offer({most: 1}, {least: 1})
        return actions[-1]


class Chatty(Trader):
    def decide(self, view, actions):
        print(view.hand)
        return super().decide(view, actions)
