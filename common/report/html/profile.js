// The profile's page: the source with a bar for each line, and the chosen line's requests.

const profile = JSON.parse(document.getElementById("profile").textContent);
const LONGEST_LISTING = 120, NEARBY_LINES = 3;

const BAR_MEANINGS = {
    "bandwidth": "its share of the traffic to the card's memory",
    "L2 cache": "its share of the traffic to the L2 cache",
    "contention": "its share of the queue at the busiest addresses",
    "wavefronts": "its share of the wavefronts",
    "instructions": "its share of the arithmetic",
};

function duration(microseconds) {
    const [value, unit] = microseconds < 100 ? [microseconds, "µs"]
        : microseconds < 1e6 ? [microseconds / 1e3, "ms"] : [microseconds / 1e6, "s"];
    return `${Number(value.toPrecision(3))} ${unit}`;
}

function number(count) {
    return count.toLocaleString("en");
}

function percent(share) {
    return Math.round(100 * share) + "%";
}

function bar(share) {
    const filled = make("span");
    filled.style.width = percent(share);
    return make("span.bar", filled);
}

function piecesOf(access) {
    return access.sectors ?? access.wavefronts;
}

function isWasteful(access) {
    return 2 * piecesOf(access) > 3 * access.fewest;
}

function describeAccess(access) {
    const cost = access.space === "shared"
        ? `${counted(access.wavefronts, "wavefront")}, ${number(access.fewest)} at best`
        : `${counted(access.sectors, "sector")}, ${percent(access.bytes_used / access.sectors / SECTOR)} of their bytes used`;
    return make(".access", make("h3", capitalised(`${access.space} ${access.kind}`)),
        make("p", `${counted(access.requests, "request")} of ${(access.lanes / access.requests).toFixed(1)} lanes · `,
            make(isWasteful(access) ? "span.wasteful" : "span", cost)),
        access.sample && drawWarp(access));
}

function describeLine(line) {
    return [make("h2", `Line ${line.line}`),
        line.instructions > 0 && make("p.quiet",
            `${counted(line.instructions, "instruction")}, with ${line.active_lanes.toFixed(1)} of 32 lanes active.`),
        line.remarks && make("p", line.remarks), line.accesses.map(describeAccess)];
}

/** Lists a file's lines round those that ran, and gives each of those a button. */
function listFile({ file, text }, lines, buttons, choose) {
    const own = new Map(lines.filter((line) => line.file === file).map((line) => [line.line, line]));
    if (!own.size) return null;
    const first = Math.min(...own.keys()), last = Math.max(...own.keys());
    const isShown = (at) => at >= first - NEARBY_LINES && at <= last + NEARBY_LINES &&
        (last - first < LONGEST_LISTING || [...own.keys()].some((ran) => Math.abs(ran - at) <= NEARBY_LINES));
    const state = { inComment: false };
    const rows = text.split("\n").map((code, i) => {
        const line = own.get(i + 1), parts = [make("span.number", String(i + 1)), coloured(code, state)];
        if (!isShown(i + 1)) return isShown(i) && i < last && make(".line", make("span"), make("span.number", "⋮"));
        if (!line || !(line.accesses.length || line.share > 0)) return make(".line", make("span"), parts);
        const row = button(".line", () => choose(line), make("span.share", bar(line.share), percent(line.share)), parts);
        row.classList.toggle("wasteful", line.accesses.some(isWasteful));
        buttons.set(line, row);
        return row;
    });
    return [make(".pane-title", fileName(file)), make(".listing", rows)];
}

function showLaunch(launch) {
    const detail = make(".detail"), buttons = new Map(), { estimate, advice } = launch;
    detail.setAttribute("aria-live", "polite");
    const choose = (line) => {
        for (const [other, row] of buttons) row.setAttribute("aria-pressed", other === line);
        fill(detail, describeLine(line));
    };
    const files = profile.sources.map((source) => listFile(source, launch.lines, buttons, choose));
    const blamed = launch.lines.find((line) => line.line === advice.line && line.file === advice.file) ??
        launch.lines.reduce((a, b) => (b.share > a.share ? b : a), launch.lines[0]);
    if (blamed) choose(blamed);
    return [
        make("h2", make("code", launch.name), launch.count > 1 && `, ${launch.count} times`),
        make("p", !estimate.stalled && [
            make("strong", `${estimate.rough ? "Rough estimate" : "Estimate"}: ${duration(estimate.microseconds)}`),
            ` on an ${estimate.card}. `], launch.bottleneck),
        !estimate.stalled && make(".meters", Object.entries(estimate.busy).map(([name, busy]) =>
            make(name === estimate.bottleneck ? "span.meter.wasteful" : "span.meter", name, bar(busy), percent(busy)))),
        make("p.advice", make("strong", advice.line ? `Most worth mending, at line ${advice.line}: ` : "Most worth mending: "),
            prose(advice.message)),
        make("p.quiet", `A line's bar is ${BAR_MEANINGS[estimate.bottleneck] ?? "its share of the waiting"}. `,
            "Choose a line to see its requests."),
        make(".profile-panes", make(".source", files), detail),
    ];
}

function comparison() {
    const columns = Object.entries(profile.figures ?? {});
    if (!columns.length) return null;
    const cell = (figures, key) => figures.outcome === "stopped" ? (key === "estimated_microseconds" ? "does not end" : "")
        : key === "outcome" ? (figures.outcome === "wrong" ? "wrong" : "")
        : key === "estimated_microseconds" ? (figures.outcome === "stalled" ? "may hang" : duration(figures[key]))
        : key === "bottleneck" ? (figures.outcome === "stalled" ? "" : figures[key]) : number(figures[key]);
    const names = { outcome: "output", estimated_microseconds: "estimated time",
        busiest_address: "atomics on one address", failed_cas: "failed CAS" };
    const rows = Object.keys(profile.figures.yours)
        .filter((key) => columns.some(([, figures]) => !["", "0"].includes(cell(figures, key))))
        .map((key) => make("tr", make("th", names[key] ?? key.replaceAll("_", " ")),
            columns.map(([name, figures]) => make(name === "yours" ? "td.yours" : "td", cell(figures, key)))));
    return make("section", make("h2", "Beside the starter and the solution"),
        make(".drawing", make("table", make("tr", make("td"), columns.map(([name]) => make("th", name))), rows)));
}

const launchPane = make("section");
const picker = make("select", profile.launches.map((launch) =>
    make("option", `${duration(launch.estimate.microseconds)} · ${launch.name}`)));
picker.selectedIndex = profile.launches.findIndex((launch) => launch.costliest);
picker.addEventListener("change", () => fill(launchPane, showLaunch(profile.launches[picker.selectedIndex])));
picker.dispatchEvent(new Event("change"));
document.title = "Profile of " + fileName(profile.file);
fill(document.getElementById("page"),
    make("header", make("h1", document.title), make("p.quiet", prose(profile.setting))),
    profile.stopped && make("p.advice", "The run stopped early. These are the launches that had ended."),
    profile.launches.length > 1 && make("label.launch", "Launch", picker),
    profile.leftOut > 0 && make("p.quiet", `${counted(profile.leftOut, "shorter launch", "shorter launches")} left out.`),
    launchPane, comparison());
