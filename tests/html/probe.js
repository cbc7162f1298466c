// Appended to a page under test. Drives it as a reader would, and logs what is on screen.

function log(name, value) {
    console.log(`PROBE ${name}=${value} END`);
}
const all = (selector) => [...document.querySelectorAll(selector)];
const isVisible = (element) => getComputedStyle(element).visibility === "visible";
const texts = (selector) => all(selector).filter(isVisible).map((each) => each.textContent).join("|");
const press = (key) => document.activeElement.dispatchEvent(
    new KeyboardEvent("keydown", { key, shiftKey: /^[A-Z]$/.test(key), bubbles: true }));
const state = () => [".counter", ".value b", ".finding .focus .number", ".remark"].map(texts).join(";");
const query = new URLSearchParams(location.search);
const fits = () => document.documentElement.scrollWidth <= innerWidth;
const LONGEST_GAME = 500;

/** Who has stepped, as "abA": a capital is a stale step. */
const played = () => all(".log li").map((row) =>
    row.querySelector(".stale") ? row.textContent[0] : row.textContent[0].toLowerCase()).join("");

/** Asks for a hint and takes it, until the launch ends. */
function followHints(name, ask, take) {
    let alwaysFits = true;
    for (let i = 0; i < LONGEST_GAME && !all(".ending").length; i++) {
        ask();
        alwaysFits &&= fits();
        take(all(".move.hinted")[0]);
    }
    log(name, `${played()};${alwaysFits && fits() ? "fits" : "overflows"};${texts(".ending")}`);
}

const probes = {
    steps() {
        log("lanes", texts(".heads > *"));
        log("missing", texts(".missing span"));
        log("order", all(".lanes > :not(.heads)").map((row) => row.matches(".missing") ? "missing"
            : row.matches(".racing") ? "racing" : "plain").join(" "));
        const sides = all(".step .card").map((card) => card.offsetLeft > all(".value")[0].offsetLeft);
        log("sides", sides.map((isRight) => (isRight ? "right" : "left")).join(" "));
        const actions = {
            opened() {},
            "back-at-start": () => all(".back")[0].click(),
            next: () => all(".next")[0].click(),
            right: () => press("ArrowRight"),
            end: () => press("End"),
            "past-end": () => press("ArrowRight"),
            left: () => press("ArrowLeft"),
            card: () => all(".card")[1].click(),
        };
        for (const [name, action] of Object.entries(actions)) {
            action();
            log(name, state());
        }
        press("n");
        log("second", texts(".finding h2"));
        all(".tab")[0].click();
        log("first", texts(".finding h2"));
    },
    /** Presses the keys of `keys=...`, and after each logs what the game shows. */
    keys() {
        log("aim", texts(".aim"));
        [...query.get("keys")].forEach((key, i) => {
            press(key);
            log(`${i + 1}${key}`, `${played()};${texts(".status p")}`);
            log(`${i + 1}${key}.moves`, texts(".move"));
            log(`${i + 1}${key}.values`, `${texts(".variables .box")};${texts(".game-memory .box")}`);
            log(`${i + 1}${key}.lines`, `${texts(".where")};${texts(".player .focus .number")}`);
        });
    },
    win() {
        followHints("keys", () => press("h"), (move) => {
            const letter = move.textContent[0];
            // Shift reaches the first stale value only. Tab and Enter reach the others.
            if (move.matches(".stale ~ .stale")) move.click();
            else press(move.matches(".stale") ? letter : letter.toLowerCase());
        });
        all(".restart")[0].click();
        followHints("clicks", () => all(".give-hint")[0].click(), (move) => move.click());
    },
    /** Goes astray by the keys of `keys=...`, and has the page show the win. */
    show() {
        [...query.get("keys")].forEach(press);
        all(".show")[0].click();
        log("showing", `${texts(".show")};${texts(".news")}`);
        setTimeout(() => log("shown", `${texts(".show")};${played()};${texts(".ending strong")}`), 30000);
    },
    stop() {
        press("s");
        setTimeout(() => press("s"), 1500);
        setTimeout(() => log("stopped", `${texts(".show")};${played()}`), 30000);
    },
    /** The focus stays with a thread when the button that had it goes. */
    focus() {
        const stale = all(".move.stale")[0];
        stale.focus();
        stale.click();
        log("focus", `${document.activeElement.textContent};${all("[role=status] .ending").length}`);
    },
    parts() {
        log("parts", all("header, section").filter((part) => part.offsetHeight)
            .map((part) => part.className || "header").join(" "));
    },
    story() {
        log("lanes", texts(".heads > *"));
        const lefts = all(".step .card").map((card) => card.getBoundingClientRect().left);
        const columns = [...new Set(lefts)].sort((a, b) => a - b);
        log("columns", lefts.map((left) => columns.indexOf(left)).join(""));
        log("narration", all(".step .card").map((card) => (card.click(), texts(".narration"))).join("|"));
        log("cells", `${texts(".value code")};${all(".step.stale").length};${texts(".elided")}`);
        log("rest", `${all(".missing").length};${texts(".label.lane-none")};${fits() ? "fits" : "overflows"}`);
    },
    places() {
        log("places", `${texts(".place .lane-name")};${texts(".finding .marked .number")};${texts(".missing strong")}`);
    },
    heat() {
        const choice = all("select")[0];
        for (let i = 0; i < choice.length; i++) {
            choice.selectedIndex = i;
            choice.dispatchEvent(new Event("change"));
            log("launch", `${choice.value};${texts(".heat-array h3")};${texts(".readout")}`);
            log("squares", all(".cell.hit").map((cell) => cell.title).join("|"));
        }
    },
    /** Chooses each line of the costliest launch that has a bar. */
    profile() {
        const detail = () => `${texts(".detail h2")};${texts("figcaption strong")};` +
            `${all(".warp rect.queued").length} queued;${fits() ? "fits" : "overflows"}`;
        log("opened", detail());
        log("advice", texts(".advice strong"));
        for (const row of all("button.line")) {
            row.click();
            log("chosen", detail());
        }
        const choice = all("select")[0];
        for (let i = 0; choice && i < choice.length; i++) {
            choice.selectedIndex = i;
            choice.dispatchEvent(new Event("change"));
            log("launch", `${texts("h2 code")};${detail()}`);
        }
        log("columns", texts("tr:first-child th"));
        log("injected", `${all("img, #page script").length},${window.injected}`);
    },
    text() {
        log("source", all(".findings .line > code").map((code) => code.textContent).join("~"));
        log("heading", texts("h1, .finding h2, .findings .pane-title"));
        log("output", texts(".output pre").trim());
        log("injected", `${all("img, #page script").length},${window.injected}`);
    },
    look() {
        let widest = 0;
        for (let i = 0; i < Math.max(all(".tab").length, 1); i++) {
            press("End");
            widest = Math.max(widest, document.documentElement.scrollWidth);
            press("n");
        }
        log("look", `${innerWidth},${widest <= innerWidth ? "fits" : "overflows"},` +
            `${getComputedStyle(document.body).backgroundColor},` +
            `${all("header")[0].offsetHeight ? "header" : "bare"}`);
    },
};
probes[query.get("probe")]();
