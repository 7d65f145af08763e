#!/bin/sh
# A Catan bot with no SDK. Every frame lists the legal replies: it gives each a worth, and plays the best.

# Lists in $rich the nodes of each tile with a frequent number.
read_setup() {
    rich=''
    read -r left
    while [ "$((left -= 1))" -ge 0 ]; do
        read -r kind _ _ number _ _ _ nodes
        case "$kind $number" in "tile "[5689]) rich="$rich  $nodes " ;; esac
    done
}

# Adds to $worth 1 for a node on one rich tile, and 2 for a node on more.
add_node() {
    case $rich in
        *" $1 "*" $1 "*) worth=$((worth + 2)) ;;
        *" $1 "*) worth=$((worth + 1)) ;;
    esac
}

# Reads the $left lines of a frame, and leaves the reply in $best. The last frame leaves it empty.
read_frame() {
    best='' best_worth=-1
    while [ "$((left -= 1))" -ge 0 ]; do
        read -r kind a b c d e
        case $kind in
            hand) hand="WOOD=$a BRICK=$b SHEEP=$c WHEAT=$d ORE=$e" && continue ;;
            CITY | SETTLEMENT) worth=100 && add_node "$a" ;;
            KNIGHT | BUY_DEV | ROAD_BUILDING | MONOPOLY | YEAR_OF_PLENTY) worth=50 ;;
            ROAD) worth=2 && add_node "$a" && add_node "$b" ;;
            BANK_TRADE) case $hand in *"$c=0"*) worth=1 ;; *) worth=0 ;; esac ;;
            ROBBER) worth=${#b} ;; # 1 where there is a seat to rob
            ROLL | END_TURN | DISCARD | REJECT | CANCEL) worth=0 ;;
            *) continue ;;
        esac
        if [ "$worth" -gt "$best_worth" ]; then best="$kind $a $b $c" best_worth=$worth; fi
    done
}

# One match a round: the config line, the seating, the setup, then the frames.
while read -r _ && read -r _; do
    read_setup
    echo "starter"
    while read -r left && read_frame && [ -n "$best" ]; do echo "$best"; done
    echo again
done
