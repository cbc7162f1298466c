// One thread of the game: its place in the source, the moves that it may make, and its variables.

const PLAYER_LETTERS = ["A", "B", "C"];

function badge(player) {
    return make("span.badge.lane-" + player, PLAYER_LETTERS[player]);
}

/** "sees 0" or "0 → 1": what a move does at its cell. */
function effectOf(move) {
    const { before, after } = move;
    if (changesCell(move)) return `${before} → ${after}`;
    return before === undefined ? "" : `sees ${before === "?" ? "no value" : before}`;
}

function moveSummary(move) {
    return [make("strong", move.action), " ", move.cell && make("code", move.cell), " ",
        make("span.effect", effectOf(move)), move.stale && [" ", make("span.tag.stale", "stale")]];
}

/** Named values as boxes. Those that differ from `earlier` stand out. */
function valueBoxes(values, earlier) {
    return [...values].map(([name, value]) => {
        const old = earlier?.get(name);
        const isChanged = old !== undefined && old !== value;
        return make(isChanged ? "li.box.changed" : "li.box", make("code", name), " ",
            make("span", isChanged && [make("span.old", old + " →"), " "], make("b", value)));
    });
}

const STANDSTILLS = {
    barrier: ["Held back", "It waits at a barrier or a warp operation, until the others get there."],
    offstage: ["Not started", "Its block cannot start yet."],
    ended: ["Finished"],
    ready: ["No step to take"],
};

class PlayerView {
    /** `choose` is called with the move that the reader picks. */
    constructor(player, setting, sources, choose) {
        this.player = player;
        this.file = setting.file;
        this.choose = choose;
        this.pane = new SourcePane(sources.filter((source) => source.file === setting.file));
        this.pane.listing.setAttribute("aria-label", `Source, for ${PLAYER_LETTERS[player]}`);
        this.where = make("span.where");
        // The first button stays, whatever it says, so that the keyboard's focus does too.
        this.first = button(".move", () => this.pick(0));
        this.others = make(".other-moves");
        this.variables = make("ul.boxes.variables");
        this.variables.setAttribute("aria-label", `Variables of ${PLAYER_LETTERS[player]}`);
        this.element = make(".player.lane-" + player,
            make("h3", badge(player), make("span", setting.players[player]), this.where),
            this.pane.element, make(".moves", this.first, this.others), this.variables);
    }

    pick(index) {
        if (this.moves[index]) this.choose(this.moves[index]);
    }

    /** `earlier` is the state before, and `hint` the move to point out; either may be undefined. */
    show(state, earlier, hint) {
        const { posture, line, caller, variables } = state.stance(this.player);
        this.moves = state.moves.filter((move) => move.player === this.player);
        const isWaiting = this.moves.length > 0 && this.moves.every((move) => move.spins);
        if (this.others.contains(document.activeElement)) this.first.focus({ preventScroll: true });
        const buttons = this.moves.map((_, i) => (i ? button(".move", () => this.pick(i)) : this.first));
        const memory = state.memory();
        this.moves.forEach((move, i) => this.offer(buttons[i], move, memory, isWaiting, move === hint));
        fill(this.others, buttons.slice(1));
        if (!this.moves.length) this.standStill(state.fate === "open" || posture !== "ready"
            ? STANDSTILLS[posture] : ["Stopped here"]);

        this.element.classList.toggle("ended", posture === "ended");
        this.element.classList.toggle("offstage", posture === "offstage");
        fill(this.where, line && `line ${line}`, caller && `, from line ${caller}`);
        fill(this.variables, valueBoxes(variables, earlier?.stance(this.player).variables));
        const mark = { file: this.file, line, lane: this.player };
        this.pane.show([mark, { ...mark, line: caller }], mark);
        // One that has not started shows the code where the first thread is.
        this.line = line || this.line || state.stance(0).line;
        this.centre();
    }

    centre() {
        this.pane.centreOn(this.line);
    }

    offer(element, move, memory, isWaiting, isHinted) {
        const notes = [
            move.stale && explainStale(move, memory.get(move.cell)),
            move.spins && (isWaiting ? "It only goes round its loop, until another thread writes."
                                     : "This only goes round its loop."),
            !move.to && "The page has no room for what follows this step.",
        ].filter((note) => note);
        element.className = "move";
        element.classList.toggle("stale", move.stale);
        element.classList.toggle("spins", move.spins);
        element.classList.toggle("hinted", isHinted);
        element.setAttribute("aria-disabled", !move.to);
        fill(element, badge(this.player), " ",
            make("span", isWaiting && "Waiting: ", moveSummary(move),
                isHinted && [" ", make("span.tag.hint", "hint")],
                notes.length && [" ", make("small", prose(notes.join(" ")))]));
    }

    standStill([title, reason]) {
        this.first.className = "move";
        this.first.setAttribute("aria-disabled", true);
        fill(this.first, badge(this.player), " ",
            make("span", make("strong", title), reason && [" ", make("small", reason)]));
    }
}

