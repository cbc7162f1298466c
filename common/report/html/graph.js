// The game's states and the moves between them, as report/game.c writes them. The simulator has
// worked all of them out: this knows nothing of CUDA, and only finds ways through them.

// In the order of the enums in sim/game.h.
const POSTURES = ["ready", "barrier", "offstage", "ended"];
const FATES = ["open", "right", "unjudged", "raced", "broken"];

// The simplest way has the fewest stale values, then the fewest switches, then the fewest steps.
const STALE_COST = 1e10;
const SWITCH_COST = 1e5;

function unpackStates({ pool, states }) {
    const word = (place) => pool[place] ?? undefined;
    const values = (place) => new Map(pool[place].map((named) => pool[named].map(word)));
    const unpacked = states.map(([fate, message, memory, stances]) => ({
        fate: FATES[fate], message: word(message), moves: [],
        memory: () => values(memory),
        stance(player) {
            const [posture, line, caller, variables] = pool[stances[player]];
            return { posture: POSTURES[posture], line, caller, variables: values(variables) };
        },
    }));
    states.forEach((row, i) => {
        const from = unpacked[i];
        for (let k = 4; k < row.length && from.fate === "open"; k += 2) {
            const [player, action, cell, before, after, stale, spins] = pool[row[k]];
            // `to` is undefined where the page had no room for what follows.
            from.moves.push({
                player, action: word(action), cell: word(cell), before: word(before), after: word(after),
                stale: stale === 1, spins: spins === 1, from, to: unpacked[row[k + 1]],
            });
        }
    });
    return unpacked;
}

class Graph {
    constructor(data) {
        this.aim = data.aim;
        this.players = data.setting.players;
        this.start = unpackStates(data)[0];
        // A set's loop also visits what is added on the way.
        const reached = new Set([this.start]);
        for (const state of reached) for (const move of state.moves) if (move.to) reached.add(move.to);
        this.states = [...reached];
        this.isComplete = data.setting.isComplete && this.states.every((state) =>
            state.fate !== "open" || (state.moves.length && state.moves.every((move) => move.to)));
        this.costs = this.findCosts();
    }

    /** For each state that can still be won: the cost of the simplest win, by who moved last. */
    findCosts() {
        const waysIn = new Map(this.states.map((state) => [state, []]));
        for (const state of this.states) for (const move of state.moves) waysIn.get(move.to)?.push(move);
        const wins = this.states.filter((state) => state.fate === this.aim);
        const costs = new Map(wins.map((state) => [state, this.players.map(() => 0)]));
        const changed = new Set(wins);
        for (const state of changed) {
            changed.delete(state);
            for (const move of waysIn.get(state)) {
                const old = costs.get(move.from) ?? this.players.map(() => Infinity);
                const lower = old.map((cost, last) => Math.min(cost, Graph.costOf(move, last, costs)));
                if (lower.every((cost, last) => cost === old[last])) continue;
                costs.set(move.from, lower);
                changed.add(move.from);
            }
        }
        return costs;
    }

    static costOf(move, last, costs) {
        const isSwitch = last !== undefined && last !== move.player;
        return 1 + move.stale * STALE_COST + isSwitch * SWITCH_COST +
            (costs.get(move.to)?.[move.player] ?? Infinity);
    }

    canWin(state) {
        return this.costs.has(state);
    }

    /** The moves of the simplest win from a state that has one. `last` is who moved last, if any. */
    wayToWin(start, last) {
        const way = [];
        for (let state = start; state.fate !== this.aim; state = way.at(-1).to) {
            const cost = (move) => Graph.costOf(move, way.at(-1)?.player ?? last, this.costs);
            way.push(state.moves.reduce((best, move) => (cost(move) < cost(best) ? move : best)));
        }
        return way;
    }

    /** How many ways lead from the start to an ending, laps of waiting loops aside. A BigInt. */
    countOrders() {
        const counts = new Map();
        const countFrom = (state) => {
            if (counts.has(state)) return counts.get(state);
            counts.set(state, 0n); // So that a way back to this state adds nothing.
            let count = state.fate === "open" ? 0n : 1n;
            for (const move of state.moves) if (move.to && !move.spins) count += countFrom(move.to);
            counts.set(state, count);
            return count;
        };
        return countFrom(this.start);
    }
}

