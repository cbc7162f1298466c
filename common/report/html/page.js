// Lays the page out. docs/be-the-scheduler.md lists what the address may ask for after its `#`.

const report = JSON.parse(document.getElementById("report").textContent);
const extras = JSON.parse(document.getElementById("extras").textContent);
const gameData = JSON.parse(document.getElementById("game-data").textContent);
const pane = new SourcePane(extras.sources);

/** What the simulator could not judge is listed like a finding. */
function refusalAsFinding({ message, file = report.file, line }) {
    return {
        kind: "unsupported", severity: "note", message, steps: [], places: [{ file, line }],
        cause: "The simulator cannot judge this code. That is neither a pass nor a fail.",
    };
}

function header(game) {
    const points = (checks) => checks.reduce((sum, check) => sum + check.points, 0);
    const earned = points(report.checks.filter((check) => check.passed));
    const facts = [
        report.checks.length && `${earned} of ${points(report.checks)} points`,
        report.schedules.length === 1 ? `schedule ${report.schedules[0]} only`
                                      : counted(report.schedules.length, "schedule"),
        [...new Set(report.builds.map((build) => `sm_${build.architecture}`))].join(", "),
        `seed ${report.seed}`,
    ];
    return make("header", make("span.verdict." + report.verdict, report.verdict),
        make("h1", report.lab ?? fileName(report.file)),
        make("span.quiet", facts.filter((fact) => fact).join(" · ")),
        game && button(".to-game", () => {
            game.element.scrollIntoView();
            game.views[0].first.focus({ preventScroll: true });
        }, "Be the scheduler ↓"));
}

function circumstances(finding) {
    const parts = [finding.schedule && `in schedule \`${finding.schedule}\``,
                   finding.case && `with ${finding.case}`,
                   finding.optimized && "in the optimised build",
                   finding.architecture && `for sm_${finding.architecture}`].filter((part) => part);
    const canReplay = finding.replay && finding.kind !== "compile-error";
    return make("p.circumstances.quiet", parts.length && prose(`Seen ${parts.join(", ")}. `),
        canReplay && ["Replay: ", make("code.command", finding.replay)]);
}

class FindingsSection {
    constructor(findings) {
        this.findings = findings;
        this.tabs = findings.map((finding, i) =>
            button(".tab." + finding.severity, () => this.choose(i, 0), finding.kind,
                finding.lines?.length && make("small",
                    `line${finding.lines.length > 1 ? "s" : ""} ${finding.lines.join(", ")}`)));
        this.body = make(".finding");
        this.element = make("section.findings",
            findings.length > 1 && make("nav", this.tabs), this.body);
    }

    choose(wanted, step) {
        this.index = Math.max(0, Math.min(wanted, this.findings.length - 1));
        const finding = this.findings[this.index];
        this.tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", i === this.index));
        this.view = new (finding.steps.length ? Interleaving : Tableau)(finding, pane);
        const severity = finding.kind === "unsupported" ? finding.kind : finding.severity;
        this.body.className = "finding " + finding.severity;
        fill(this.body,
            make("h2", make("span.severity", severity + ": "), prose(finding.message)),
            finding.cause && make("p.cause", prose(finding.cause)),
            make(".panes", this.view.element, pane.element),
            circumstances(finding));
        this.view.goTo(step);
    }

    /** What a key does, or undefined. */
    actionFor({ key }) {
        const step = this.view.index;
        const actions = {
            n: () => this.choose(this.index + 1, 0),
            p: () => this.choose(this.index - 1, 0),
            ...(step !== undefined && {
                ArrowRight: () => this.view.goTo(step + 1),
                ArrowLeft: () => this.view.goTo(step - 1),
                Home: () => this.view.goTo(0),
                End: () => this.view.goTo(Infinity),
            }),
        };
        return Object.hasOwn(actions, key) ? actions[key] : undefined;
    }
}

function cleanSection() {
    pane.show([], undefined);
    return make("section.findings", make("h2", "No findings"),
        make("p.cause", report.verdict !== "pass" ? "The rubric below says what is still missing."
            : report.lab ? "No schedule that ran shows a race, a bad access or a wrong answer."
            : "No fault with this input in the schedules tried, which is no proof."),
        make(".panes", pane.element));
}

function rubricSection() {
    const words = { pass: "ok", fail: "fail", review: "?" };
    return report.checks.length && make("section.rubric", make("h2", "Rubric"),
        make("ul", report.checks.map((check) => make("li",
            make("span.verdict." + check.mark, words[check.mark]),
            make("span", make("code", check.name), " ", prose(check.summary),
                !check.passed && make("small.quiet", prose(check.message))),
            make("span.quiet", `${check.passed ? check.points : 0}/${check.points}`)))));
}

function gpuSection() {
    return report.gpu && make("section.gpu", make("h2", "On the " + report.gpu.name),
        make("p", prose(report.gpu.message)));
}

function outputSection() {
    return extras.output && make("section.output", make("h2", "Output"),
        extras.outputSource && make("p.quiet", `Printed in ${extras.outputSource}.`),
        make("pre", extras.output, extras.outputIsCut && "\n…"));
}

/** Gives a key to the first of the sections on show that has a use for it. */
function routeKey(event, sections) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target instanceof HTMLSelectElement) return;
    const action = sections.filter((section) => section?.element.offsetParent)
        .map((section) => section.actionFor(event)).find((each) => each);
    if (!action) return;
    event.preventDefault();
    action();
}

function followAddress(section) {
    const options = new URLSearchParams(location.hash.slice(1));
    const position = (name) => (parseInt(options.get(name), 10) || 1) - 1;
    document.documentElement.dataset.theme = options.get("theme") ?? "";
    document.body.classList.toggle("embedded", options.has("embed"));
    document.body.classList.toggle("game-alone", options.has("game") && gameData !== null);
    section?.choose(position("finding"), position("step"));
}

function start() {
    const findings = [...report.findings];
    if (report.unsupported) findings.push(refusalAsFinding(report.unsupported));
    const section = findings.length ? new FindingsSection(findings) : null;
    const hasErrors = findings.some((finding) => finding.severity === "error");
    const game = gameData && new GameSection(gameData, extras.sources, hasErrors);
    document.title = `${report.verdict.toUpperCase()} ${report.lab ?? fileName(report.file)}`;
    fill(document.getElementById("page"), header(game),
        report.unchecked && make("p.cause", prose(report.unchecked.message)), section?.element ?? cleanSection(),
        game?.element, heatSection(extras.heat), gpuSection(), rubricSection(), outputSection());
    followAddress(section);
    addEventListener("hashchange", () => followAddress(section));
    addEventListener("keydown", (event) => routeKey(event, [section, game]));
    // A page that embeds this one can size its frame to fit.
    if (parent !== window)
        new ResizeObserver(() => parent.postMessage({ labPageHeight: document.body.offsetHeight }, "*"))
            .observe(document.body);
}

start();
