// Draws one warp's request: its lanes in a row, and the sectors or banks that they fall onto.

const LANES = 32, SECTOR = 32, WORD = 4;
const PITCH = 20, WIDTH = LANES * PITCH, LANE_BOTTOM = 20, LANDING = 96;

function shape(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return fill(element, children);
}

function label(x, y, text, kind = "") {
    return shape("text", { x, y, class: kind }, String(text));
}

/** `landings` has, for each lane that takes part, the x at which it comes down and its tone. */
function lanesFalling(offsets, landings, variable) {
    return offsets.map((offset, lane) => {
        const x = (lane + 0.5) * PITCH, landing = landings.get(lane);
        return shape("g", { class: landing ? "warp-lane " + landing.tone : "warp-lane idle" },
            shape("title", {}, landing ? `Lane ${lane}: byte ${offset} of ${variable}` : `Lane ${lane} is idle`),
            landing && shape("path", { d: `M${x} ${LANE_BOTTOM}C${x} 58 ${landing.x} 58 ${landing.x} ${LANDING}` }),
            shape("rect", { x: x - 9, y: 1, width: 18, height: LANE_BOTTOM - 1, rx: 4 }),
            label(x, 14, lane));
    });
}

function activeLanes(sample) {
    return [...sample.offsets.entries()].filter(([, offset]) => offset !== null);
}

function drawSectors(sample, isAtomic) {
    const lanes = activeLanes(sample);
    const numbers = [...new Set(lanes.map(([, offset]) => Math.floor(offset / SECTOR)))];
    numbers.sort((a, b) => a - b);
    const pitch = Math.min(WIDTH / numbers.length, 160), width = pitch - (pitch > 40 ? 8 : 3);
    const left = (number) => (WIDTH - pitch * numbers.length) / 2 + pitch * (numbers.indexOf(number) + 0.5) - width / 2;
    const landings = new Map(), visits = new Map(), bytes = [];
    for (const [lane, offset] of lanes) {
        const x = left(Math.floor(offset / SECTOR)) + (offset % SECTOR / SECTOR) * width;
        const size = (sample.size / SECTOR) * width, queues = isAtomic && visits.has(offset);
        visits.set(offset, true);
        landings.set(lane, { x: x + size / 2, tone: queues ? "queued" : "served" });
        bytes.push(shape("rect", { x, y: LANDING, width: Math.max(size - 0.6, 0.8), height: 30, class: queues ? "queued" : "served" }));
    }
    const boxes = numbers.map((number) => [
        shape("rect", { x: left(number), y: LANDING, width, height: 30, class: "box" }),
        pitch > 40 && label(left(number) + width / 2, LANDING + 44, "byte " + number * SECTOR, "faint"),
    ]);
    return { landings, parts: [boxes, bytes], height: LANDING + 50 };
}

/** Each word takes the next free row of its bank. Lanes share a word unless they `queue`. */
function stackWords(sample, queue) {
    const banks = Array.from({ length: LANES }, () => []), cells = [], landings = new Map();
    for (const [lane, offset] of activeLanes(sample)) {
        const first = Math.floor(offset / WORD), words = Math.ceil(sample.size / WORD);
        for (let word = first; word < first + words; word++) {
            const bank = banks[word % LANES];
            let row = queue ? -1 : bank.indexOf(word);
            if (row < 0) cells.push({ bank: word % LANES, row: (row = bank.push(word) - 1), lane });
            if (word > first) continue;
            landings.set(lane, { x: (word % LANES + words / 2) * PITCH, tone: row < sample.fewest ? "served" : "queued" });
        }
    }
    return { cells, landings, depth: Math.max(...banks.map((bank) => bank.length)) };
}

function drawBanks(sample, isAtomic) {
    let stack = stackWords(sample, isAtomic);
    if (stack.depth > sample.pieces) stack = stackWords(sample, false);
    const rowHeight = stack.depth > 12 ? 8 : 18, bottom = LANDING + stack.depth * rowHeight;
    const columns = Array.from({ length: LANES }, (_, bank) => [
        shape("rect", { x: bank * PITCH + 1, y: LANDING, width: PITCH - 2, height: bottom - LANDING, class: "box" }),
        label((bank + 0.5) * PITCH, bottom + 13, bank, "faint"),
    ]);
    const words = stack.cells.map(({ bank, row, lane }) => [
        shape("rect", { x: bank * PITCH + 2, y: LANDING + row * rowHeight + 1, width: PITCH - 4,
            height: rowHeight - 2, rx: 2, class: row < sample.fewest ? "served" : "queued" }),
        rowHeight > 8 && label((bank + 0.5) * PITCH, LANDING + row * rowHeight + 13, lane, "inverse"),
    ]);
    return { landings: stack.landings, parts: [columns, words], height: bottom + 18, depth: stack.depth };
}

function drawWarp({ space, kind, sample }) {
    const isShared = space === "shared", variable = sample.variable ?? "the buffer";
    const drawing = (isShared ? drawBanks : drawSectors)(sample, kind === "atomic");
    const summary = `${counted(drawing.landings.size, "lane")}, ${counted(sample.size, "byte")} each: ` +
        `${counted(sample.pieces, isShared ? "wavefront" : "sector")}` +
        (sample.pieces > sample.fewest ? `, where ${sample.fewest} would do.` : ", which is the fewest possible.");
    const key = isShared
        ? "Each column is a bank. It serves one word in a wavefront, so each row is one more turn." +
          (drawing.depth < sample.pieces ? " Wide accesses and compare-and-swaps take further turns." : "")
        : "Each box is a sector of 32 bytes, and moves whole. The filled part is what the lanes want." +
          (kind === "atomic" ? " Lanes on one word need a trip each." : "");
    return make("figure.warp",
        make(".drawing", shape("svg", { viewBox: `0 0 ${WIDTH} ${drawing.height}`, role: "img", "aria-label": summary },
            drawing.parts, lanesFalling(sample.offsets, drawing.landings, variable))),
        make("figcaption", make("strong", "The costliest request has " + summary), " ", make("span.quiet", key)));
}
