#!/bin/sh
# A Catan bot with no SDK. Every frame lists the legal replies: it gives each a worth, and plays the best.

# Keeps, in yield_NODE, in how many of 36 rolls each node is paid.
read_setup() {
    node=0
    while [ "$node" -lt 54 ]; do : "$((yield_$node = 0))" "$((node += 1))"; done
    read -r left
    while [ "$((left -= 1))" -ge 0 ]; do
        read -r kind _ _ number _ _ _ nodes
        if [ "$kind" != tile ] || [ "$number" = 0 ]; then continue; fi
        for node in $nodes; do : "$((yield_$node += number < 7 ? number - 1 : 13 - number))"; done
    done
}

# Reads the lines of a frame, and leaves the reply in $best. It is empty after the last frame.
read_frame() {
    best='' best_worth=-1
    while [ "$((left -= 1))" -ge 0 ]; do
        read -r verb first second rest
        case $verb in
            CITY | SETTLEMENT) worth=$((100 + yield_$first)) ;;
            KNIGHT | BUY_DEV | ROAD_BUILDING | MONOPOLY | YEAR_OF_PLENTY) worth=50 ;;
            ROAD) worth=$((2 + yield_$first + yield_$second)) ;;
            BANK_TRADE) worth=$((held_$rest == 0)) ;;
            DISCARD) worth=$((held_$first)) ;;
            ROBBER) worth=${#second} ;; # a tile with someone to rob
            ROLL | END_TURN | REJECT | CANCEL) worth=0 ;;
            hand) read_hand "$first" "$second" "$rest" && continue ;;
            *) continue ;;
        esac
        if [ "$worth" -gt "$best_worth" ]; then best="$verb $first $second $rest" best_worth=$worth; fi
    done
}

read_hand() {
    # shellcheck disable=SC2048,SC2086 # split into the five counts
    set -- $*
    : "$((held_WOOD = $1))" "$((held_BRICK = $2))" "$((held_SHEEP = $3))" "$((held_WHEAT = $4))" "$((held_ORE = $5))"
}

# One match a round: the config line, the seating, the setup, then frames.
while read -r _ && read -r _; do
    read_setup
    echo "starter"
    while read -r left && read_frame && [ -n "$best" ]; do echo "$best"; done
    echo again
done
