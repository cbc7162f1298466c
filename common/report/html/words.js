// Puts one step of a thread into words, for a story and for the game.

/** A step is {action, cell, before, after, stale}; a part that it lacks is undefined. */
function narrate(step, thread) {
    return `${capitalised(thread)}${predicate(step)}.`;
}

function predicate({ action, cell: name, before, after, stale }) {
    if (name === undefined) {
        if (action.startsWith("reach ")) return " reaches" + action.slice(5);
        return /^[\w ]*fence$/.test(action) ? ` runs ${withArticle(action)}` : `: ${action}`;
    }
    const cell = "`" + name + "`";
    const known = before !== "?" && before !== undefined;
    const seen = stale ? `the stale value ${before}` : before;
    const unset = before === "?" ? ", which has no value yet" : "";
    if (action === "wait") return ` waits: it keeps finding ${known ? seen : "no value"} in ${cell}`;
    if (action === "load") return ` loads ${cell}${known ? ` and gets ${seen}` : unset}`;
    if (action === "store") return ` stores ${after} in ${cell}${known ? `, over ${seen}` : ""}`;
    if (action === "failed CAS") return ` finds ${seen} in ${cell}, so its CAS fails`;
    const deed = action.startsWith("atomic ")
        ? ` does an ${action.replace(/ (?=-?\d)/, " of ")} on ${cell}` : `: ${action} on ${cell}`;
    if (!known) return deed + unset;
    return after === undefined || after === before
        ? `${deed} and finds ${seen}` : `${deed}: ${seen} becomes ${after}`;
}

/** A remark may start with the name of a cell, whose case must stay. */
function remarkOf(step) {
    return /^[a-z]+[ :,]/.test(step.remark) ? capitalised(step.remark) : step.remark;
}

/** An atomic that leaves its cell as it was is shown as the read that it amounts to. */
function changesCell({ action, before, after }) {
    return after !== undefined && (after !== before || action === "store");
}

function withArticle(noun) {
    return (/^[aeiou]/.test(noun) ? "an " : "a ") + noun;
}

/** Why a step may go as if a write had not been made yet. `newest` may be undefined. */
function explainStale(step, newest) {
    const { cell } = step;
    const write = newest === undefined ? `a newer write to \`${cell}\`` : `the write of ${newest} to \`${cell}\``;
    return `Nothing makes this thread see ${write} yet, so ` +
        (changesCell(step) ? "its own write may land before that one." : "it may still get an older value.");
}

