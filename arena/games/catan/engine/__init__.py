"""The rules of Catan on packed integers: the board, the state, what is legal and what each action does."""
