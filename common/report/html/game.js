// Be the scheduler: the reader picks each step, and wins by breaking the kernel.

const SHOWING_MILLISECONDS = { all: 12000, longestStep: 1100, shortestStep: 200 };

function countSwitches(moves) {
    return moves.filter((move, i) => i && move.player !== moves[i - 1].player).length;
}

/** "4 steps, 2 switches and 1 stale value" */
function score(moves) {
    const stale = moves.filter((move) => move.stale).length;
    const parts = [counted(moves.length, "step"), counted(countSwitches(moves), "switch", "switches"),
        ...(stale ? [counted(stale, "stale value")] : [])];
    return `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}`;
}

/** Tells of cells that have changed in ways that the move does not account for. */
function othersWork(move) {
    const earlier = move.from.memory();
    const cells = [...move.to.memory()].filter(([name, value]) => earlier.has(name) &&
        value !== earlier.get(name) && !(name === move.cell && value === move.after));
    return cells.length ? ` Then other threads change ${cells.map(([name]) => `\`${name}\``).join(", ")}.` : "";
}

/** What can be said of a game that has no win. */
function noWinNotice(graph, hasErrors) {
    const unjudged = graph.states.filter((state) => state.fate === "unjudged").length;
    const isProof = graph.isComplete && !unjudged;
    const size = `${counted(graph.states.length, "state")} and ` +
        counted(graph.countOrders(), "complete order");
    return make("p.aim." + (isProof ? "pass" : "note"),
        make("strong", isProof ? "No order wins. " : "No win is known. "),
        graph.isComplete ? `These threads have ${size}. ` : `This page holds ${size}, and there are more. `,
        isProof ? "Every one ends well, with this input. "
                : "None is known to break the kernel, which is no proof. ",
        unjudged && `${counted(unjudged, "ending")} could not be judged. `,
        hasErrors ? "The faults in this report need more than this game holds." : "Try any that you doubt.");
}

function aimNotice(graph) {
    const alwaysWins = graph.isComplete && graph.states.every(({ fate }) => fate === "open" || fate === graph.aim);
    return make("p.aim.error", make("strong", graph.aim === "broken" ? "Break the kernel. " : "Cause a race. "),
        graph.aim === "broken" ? "Find an order of steps that ends in a wrong answer, a hang or a bad access."
            : "No order here is known to spoil the result. Find one that leaves two accesses unordered.",
        alwaysWins && " Here every order does, so watch for the reason.");
}

class GameSection {
    constructor(data, sources, hasErrors) {
        const { kernel, label, otherThreads, players } = data.setting;
        this.graph = new Graph(data);
        this.played = [];
        this.views = players.map((_, i) =>
            new PlayerView(i, data.setting, sources, (move) => this.play(move)));
        this.undoButton = button(".undo", () => this.rewind(this.played.length - 1), "Undo");
        this.restartButton = button(".restart", () => this.rewind(0), "Restart");
        this.showButton = button(".show", () => this.toggleShowing());
        this.status = make(".status");
        this.status.setAttribute("role", "status");
        this.memory = make("ul.boxes");
        this.log = make("ol.log");
        this.log.tabIndex = 0;
        this.log.setAttribute("aria-label", "Steps so far");
        this.element = make("section.game", make("h2", "Be the scheduler"),
            this.graph.aim ? aimNotice(this.graph) : noWinNotice(this.graph, hasErrors),
            make("p.setting.quiet", make("code", kernel), label && `, with ${label}`,
                ". You choose which thread takes the next step.",
                otherThreads && " The other threads run by themselves."),
            make(".controls", this.undoButton, this.restartButton,
                this.graph.aim && [button(".give-hint", () => this.hint(), "Hint"), this.showButton],
                this.keyLegend()),
            make(".players.of-" + players.length, this.views.map((view) => view.element)),
            this.status,
            make(".ledger", make(".game-memory", make("h3", "Memory"), this.memory),
                make("", make("h3", "Steps so far"), this.log)));
        this.rewind(0);
        // The listings have no height to scroll in until they are on the page.
        const observer = new ResizeObserver(() => this.views.forEach((view) => view.centre()));
        for (const view of this.views) observer.observe(view.pane.listing);
    }

    keyLegend() {
        const key = (name) => [make("kbd", name), " "];
        const hasStale = this.graph.states.some((state) => state.moves.some((move) => move.stale));
        return make("span.keys", this.views.map((_, i) => key(PLAYER_LETTERS[i])), "step · ",
            hasStale && ["with ", key("Shift"), "stale · "], key("U"), "undo · ", key("R"), "restart",
            this.graph.aim && [" · ", key("H"), "hint · ", key("S"), "show"]);
    }

    get state() {
        return this.played.at(-1)?.to ?? this.graph.start;
    }

    play(move) {
        this.stopShowing();
        this.advance(move);
    }

    advance(move) {
        const told = narrate(move, PLAYER_LETTERS[move.player]);
        if (!move.to) return this.draw("The page has no room for what follows that step. Try another.");
        if (move.to === move.from) return this.draw(`${told} It goes round its loop, and nothing changes.`);
        this.played.push(move);
        if (move.to.fate !== "open") this.stopShowing();
        this.draw(told + (move.spins ? " It is back where its loop began." : "") + othersWork(move));
    }

    rewind(count) {
        this.stopShowing();
        this.played.length = Math.max(count, 0);
        this.draw(count > 0 ? `Back to just after step ${count}.` : "Pick a thread to take the first step.");
    }

    /** How many of the moves so far can stay, if the game is still to be won. */
    soundMoves() {
        return this.played.findLastIndex((move) => this.graph.canWin(move.to)) + 1;
    }

    wayToWin() {
        return this.graph.wayToWin(this.state, this.played.at(-1)?.player);
    }

    hint() {
        this.stopShowing();
        const spoilt = this.played.length - this.soundMoves();
        if (spoilt) {
            const none = this.graph.isComplete ? "No win" : "No known win";
            return this.draw(`${none} from here: undo ${counted(spoilt, "step")}.`);
        }
        const way = this.wayToWin();
        if (!way.length) return this.draw("You have won already.");
        const [move] = way;
        this.draw(`Hint: let ${PLAYER_LETTERS[move.player]} step` +
            `${move.stale ? `, and pick the stale ${move.before}` : ""}. ` +
            `A win is ${counted(way.length, "step")} away.`, move);
    }

    /** Plays on from the latest point that can still be won, or from the start after a win. */
    toggleShowing() {
        if (this.timer) {
            this.stopShowing();
            return this.draw("Your turn.");
        }
        const kept = this.state.fate === this.graph.aim ? 0 : this.soundMoves();
        const undone = this.played.splice(kept).length;
        const way = this.wayToWin();
        const { all, longestStep, shortestStep } = SHOWING_MILLISECONDS;
        const pause = Math.max(shortestStep, Math.min(longestStep, all / way.length));
        if (way.length) this.timer = setInterval(() => this.advance(way.shift()), pause);
        this.draw(`${undone ? `Going back ${counted(undone, "step")}. ` : ""}` +
            `Watch: a win in ${counted(way.length, "step")}.`, way[0]);
    }

    stopShowing() {
        clearInterval(this.timer);
        this.timer = undefined;
    }

    /** How the launch has ended: [tone, title, the rest], or undefined while it goes on. */
    ending() {
        const { fate, message, moves } = this.state;
        const fault = message && [make("span.fault", prose(message)), " "];
        if (fate === this.graph.aim) {
            const [own, simplest] = [this.played, this.graph.wayToWin(this.graph.start)].map(score);
            return ["won", fate === "broken" ? "You broke it!" : "You caused a race!", [fault, `That took ${own}`,
                own === simplest ? ", and no win is simpler." : `. The simplest win takes ${simplest}.`]];
        }
        const again = this.graph.aim ? "Undo or restart, and try another order." : "";
        return {
            open: moves.length ? undefined : ["note", "The page ends here.", "It has no room for what follows."],
            right: ["pass", "The kernel survived.", `Nothing is wrong in this order. ${again}`],
            unjudged: ["note", "Not judged.", `The launch has ended, and its result was not checked. ${again}`],
            raced: ["note", "A race, but a lucky one.", [fault, `The result is still right. ${again}`]],
        }[fate];
    }

    draw(news, hint) {
        const { state, played } = this;
        const last = played.at(-1);
        for (const view of this.views) view.show(state, last?.from, hint);
        const memory = state.memory();
        fill(this.memory, memory.size ? valueBoxes(memory, last?.from.memory()) : make("li.quiet", "Untouched."));
        this.element.classList.toggle("over", state.fate !== "open");
        fill(this.log, played.map((move) => make("li", badge(move.player), " ",
            make("span", moveSummary(move)), " ", make("small.quiet", this.lineOf(move)))));
        this.log.scrollTop = this.log.scrollHeight;
        const [tone, title, rest] = this.ending() ?? [];
        fill(this.status, make("p.news", prose(news)),
            title && make("p.ending." + tone, make("strong", title), " ", rest));
        for (const each of [this.undoButton, this.restartButton]) each.setAttribute("aria-disabled", !last);
        fill(this.showButton, this.timer ? "Stop" : "Show me");
    }

    lineOf(move) {
        const { line } = move.from.stance(move.player);
        return line && `line ${line}`;
    }

    /** What a key does, or undefined. */
    actionFor({ key, shiftKey }) {
        const letter = key.toUpperCase();
        const view = this.views[PLAYER_LETTERS.indexOf(letter)];
        if (view) return () => view.pick(shiftKey ? view.moves.findIndex((move) => move.stale) : 0);
        return {
            U: () => this.undoButton.click(),
            R: () => this.restartButton.click(),
            ...(this.graph.aim && { H: () => this.hint(), S: () => this.toggleShowing() }),
        }[letter];
    }
}

