// One finding: a lane for each thread with memory beside them, and time running down the page.

const LANE_COLOURS = 4;

function isRace(finding) {
    return finding.kind.endsWith("-race");
}

function placeLabel(place) {
    return [place.thread, place.action].filter((part) => part).join(" ");
}

function threadOf(place) {
    return place.thread ?? "a thread";
}

function missingOrder(finding, words) {
    const title = finding.severity === "error" ? "Missing order" : "No order, and none needed";
    return make(".missing." + finding.severity, make("strong", title), make("span", words));
}

/** A finding with no interleaving: what each thread is doing, side by side. */
class Tableau {
    constructor(finding, pane) {
        this.pane = pane;
        this.marks = finding.places.map((place, i) => ({ ...place, lane: i % LANE_COLOURS, label: placeLabel(place) }));
        const cards = this.marks.filter((mark) => mark.label).map((mark) =>
            make(".place.lane-" + mark.lane,
                mark.thread && make(".lane-name", prose(mark.thread)),
                button(".card", () => pane.show(this.marks, mark),
                    make("strong", prose(mark.action ?? "")),
                    mark.line && make("small", `line ${mark.line}`,
                        mark.called_from && `, called from line ${mark.called_from}`),
                    make("code", pane.lineAt(mark.file, mark.line)))));
        const isUnordered = isRace(finding) && cards.length === 2;
        this.element = cards.length && make(".stage", make(".places", cards),
            isUnordered && missingOrder(finding, "Either of these two can come first."));
    }

    goTo() {
        this.pane.show(this.marks, this.marks[0]);
    }
}

/** A finding with steps, to walk through. */
class Interleaving {
    constructor(finding, pane) {
        this.finding = finding;
        this.pane = pane;
        const actors = finding.places.filter((_, i) => finding.steps.some((step) => step.place === i));
        this.threads = [...new Set(actors.map(threadOf))];
        // Two threads face each other across the memory. Any other number stand to its left.
        this.isPair = this.threads.length === 2;
        this.marks = finding.places.map((place) => ({ ...place, lane: this.laneOf(place), label: placeLabel(place) }));
        this.rows = finding.steps.map((step, i) => this.row(step, i));
        this.back = button(".back", () => this.goTo(this.index - 1), "← Back");
        this.next = button(".next", () => this.goTo(this.index + 1), "Next →");
        this.counter = make("span.counter");
        this.narration = make("p.narration");
        this.narration.setAttribute("aria-live", "polite");
        const lanes = make(this.isPair ? ".lanes.pair" : this.threads.length > 2 ? ".lanes.many" : ".lanes",
            this.heads(), this.timeline());
        lanes.style.setProperty("--lanes", this.threads.length);
        this.element = make(".stage",
            make(".controls", this.back, this.counter, this.next,
                make("span.keys", "or the ", make("kbd", "←"), " ", make("kbd", "→"), " keys")),
            this.narration, lanes);
    }

    laneOf(place) {
        const lane = this.threads.indexOf(threadOf(place));
        return lane < 0 ? "none" : lane % LANE_COLOURS;
    }

    heads() {
        const names = this.threads.map((thread, i) => make(".lane-name.lane-" + (i % LANE_COLOURS), prose(thread)));
        const hasCells = this.finding.steps.some((step) => step.cell !== undefined);
        names.splice(this.isPair ? 1 : names.length, 0, make(".memory-name", hasCells && "memory"));
        if (!hasCells && !this.isPair) names.pop();
        return make(".row.heads", names);
    }

    row(step, index) {
        const place = this.finding.places[step.place];
        const column = this.threads.indexOf(threadOf(place));
        const card = button(".card", () => this.goTo(index),
            make("span.who", prose(threadOf(place))),
            make("strong", make("span.ordinal", String(index + 1)), " ", breakable(step.action)),
            make("small", step.line ? `line ${step.line}` : null,
                step.racing && make("span.tag", "races"), step.stale && make("span.tag.stale", "stale")),
            make("code", this.pane.lineAt(place.file, step.line)));
        const row = make(".row.step.lane-" + this.laneOf(place), card,
            step.cell !== undefined && this.cell(step, this.isPair && column === 1),
            step.remark && make(".remark", prose(remarkOf(step))));
        row.style.setProperty("--column", column);
        row.classList.toggle("racing", step.racing);
        row.classList.toggle("stale", step.stale === true);
        row.classList.toggle("long", Math.max(step.before?.length ?? 0, step.after?.length ?? 0) > 6);
        return row;
    }

    cell(step, isFromRight) {
        const writes = changesCell(step);
        const flow = step.action === "wait" ? "↻" : writes && step.action !== "store" ? "⇄"
            : writes === isFromRight ? "←" : "→";
        return make(".memory", make("span.flow", flow),
            make(writes ? "span.value.written" : "span.value", make("code", breakable(step.cell)),
                make("span", writes && [make("span.old", step.before + " →"), " "], make("b", step.after ?? step.before))));
    }

    /** The steps, with the missing order and any change that they do not account for. */
    timeline() {
        const { steps } = this.finding;
        const [first, second] = steps.flatMap((step, i) => (step.racing ? [i] : []));
        const areAtomics = this.finding.kind === "scope-race" &&
            [first, second].every((i) => /atomic|CAS/.test(steps[i]?.action));
        const words = areAtomics
            ? `Their scope does not stop step ${first + 1} and step ${second + 1} from overlapping.`
            : `Nothing decides whether step ${first + 1} or step ${second + 1} comes first.`;
        const values = new Map();
        return steps.map((step, i) => {
            // A stale step says nothing of what the cell holds now.
            const isNewest = step.cell !== undefined && !step.stale;
            const jumps = isNewest && values.has(step.cell) && values.get(step.cell) !== step.before;
            if (isNewest) values.set(step.cell, step.after ?? step.before);
            return [
                i === second && isRace(this.finding) && missingOrder(this.finding, words),
                jumps && make(".elided", make("span", "other accesses change ", make("code", step.cell))),
                this.rows[i],
            ];
        });
    }

    goTo(wanted) {
        const { steps, places } = this.finding;
        this.index = Math.max(0, Math.min(wanted, steps.length - 1));
        this.rows.forEach((row, i) => {
            row.classList.toggle("now", i === this.index);
            row.classList.toggle("future", i > this.index);
        });
        // A button that is disabled outright would drop the keyboard's focus.
        this.back.setAttribute("aria-disabled", this.index === 0);
        this.next.setAttribute("aria-disabled", this.index === steps.length - 1);
        fill(this.counter, `Step ${this.index + 1} of ${steps.length}`);

        const step = steps[this.index];
        const place = places[step.place];
        const thread = threadOf(place);
        const isHarmless = this.index === steps.length - 1 && this.finding.severity === "error" &&
            isRace(this.finding) && !steps.some((each) => each.remark || each.stale);
        fill(this.narration, prose(narrate(step, thread)),
            step.remark && make("strong", " ", prose(remarkOf(step) + ".")),
            step.stale && !step.remark && [" ", prose(explainStale(step))],
            isHarmless && make("strong", " They came in this order by chance."));
        const focus = { ...this.marks[step.place], line: step.line, label: `${thread}: ${step.action}` };
        this.pane.show(this.marks.map((mark, i) => (i === step.place ? focus : mark)), focus);
    }
}

