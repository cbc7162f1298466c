// The pane that shows the user's source, with the lines of a finding marked.

const LONGEST_FILE_SHOWN_WHOLE = 2000;
const CONTEXT_LINES = 60;
const LONGEST_LINE = 1000;

const KEYWORDS = new Set(
    `auto bool break case char const constexpr continue default do double else enum extern false
    float for goto if inline int long namespace nullptr return short signed sizeof static struct
    switch template true typedef typename union unsigned using void volatile while __constant__
    __device__ __forceinline__ __global__ __host__ __managed__ __restrict__ __shared__`.split(/\s+/));
const SYNCHRONISING = /^(atomic[A-Z]|__sync|__threadfence|__shfl|__ballot|__match|__activemask)/;
const TOKEN = /\/\/.*|\/\*.*?(?:\*\/|$)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|#\s*\w+|\w+|./gsu;

function tokenClass(token) {
    if (token.startsWith("//") || token.startsWith("/*")) return "comment";
    if (SYNCHRONISING.test(token)) return "sync";
    if (KEYWORDS.has(token) || token.startsWith("#")) return "keyword";
    return /^(\d|["'].)/.test(token) ? "literal" : null;
}

/** `state.inComment` carries a block comment over from one line to the next. */
function coloured(line, state) {
    let rest = line.length > LONGEST_LINE ? line.slice(0, LONGEST_LINE) + "…" : line;
    const pieces = [];
    if (state.inComment) {
        state.inComment = !rest.includes("*/");
        const end = state.inComment ? rest.length : rest.indexOf("*/") + 2;
        pieces.push(make("span.comment", rest.slice(0, end)));
        rest = rest.slice(end);
    }
    for (const token of rest.match(TOKEN) ?? []) {
        const kind = tokenClass(token);
        if (token.startsWith("/*")) state.inComment = !token.slice(2).endsWith("*/");
        pieces.push(kind ? make("span." + kind, token) : token);
    }
    const code = make("code", pieces);
    code.normalize();
    return code;
}

class SourcePane {
    constructor(sources) {
        this.files = new Map(
            sources.map(({ file, text }) => [file, text.replace(/\n$/, "").split("\n")]));
        this.mainFile = sources[0]?.file;
        this.title = make(".pane-title");
        this.listing = make(".listing");
        this.listing.tabIndex = 0;
        this.listing.setAttribute("aria-label", "Source");
        this.element = make(".source", this.title, this.listing);
        this.element.hidden = sources.length === 0;
        this.rows = new Map();
    }

    lineAt(file, line) {
        return (this.files.get(file)?.[line - 1] ?? "").trim().slice(0, LONGEST_LINE);
    }

    /** Each mark is {file, line, lane, label}; `focus` is the one to bring into view. */
    show(marks, focus) {
        const file = this.files.has(focus?.file) ? focus.file : this.mainFile;
        if (file === undefined) return;
        const here = marks.filter((mark) => mark.file === file && mark.line);
        if (file !== this.file || this.files.get(file).length > LONGEST_FILE_SHOWN_WHOLE)
            this.list(file, here.map((mark) => mark.line));
        for (const row of this.listing.querySelectorAll(".marked")) {
            row.className = "line";
            row.querySelector(".labels")?.remove();
        }
        for (const mark of here) this.mark(mark, mark === focus);
        const row = focus?.file === file && this.rows.get(focus.line);
        if (row) this.bringIntoView(row);
    }

    list(file, wanted) {
        const lines = this.files.get(file);
        const centres = wanted.length ? wanted : [CONTEXT_LINES];
        const isShown = (number) => lines.length <= LONGEST_FILE_SHOWN_WHOLE ||
            centres.some((centre) => Math.abs(centre - number) <= CONTEXT_LINES);
        const state = { inComment: false };
        const rows = [];
        this.file = file;
        this.rows.clear();
        lines.forEach((line, i) => {
            if (isShown(i + 1)) {
                rows.push(make(".line", make("span.number", String(i + 1)), coloured(line, state)));
                this.rows.set(i + 1, rows.at(-1));
            } else if (i === 0 || isShown(i)) {
                rows.push(make(".line", make("span.number", "⋮")));
                state.inComment = false;
            }
        });
        fill(this.title, fileName(file));
        this.title.title = file;
        fill(this.listing, rows);
    }

    mark({ line, lane, label }, isFocus) {
        const row = this.rows.get(line);
        if (!row) return;
        row.classList.add("marked");
        if (isFocus) row.classList.add("focus", "lane-" + lane);
        if (!label) return;
        const labels = row.querySelector(".labels") ?? row.appendChild(make(".labels"));
        labels.append(make(`span.label.lane-${lane}${isFocus ? ".now" : ""}`, prose(label)));
    }

    /** Not scrollIntoView(), which would also scroll a page that embeds this one. */
    bringIntoView(row) {
        const { scrollTop, clientHeight } = this.listing;
        if (row.offsetTop < scrollTop || row.offsetTop + row.offsetHeight > scrollTop + clientHeight)
            this.centre(row);
    }

    centreOn(line) {
        if (this.rows.has(line)) this.centre(this.rows.get(line));
    }

    centre(row) {
        this.listing.scrollTop = row.offsetTop - (this.listing.clientHeight - row.offsetHeight) / 2;
    }
}

