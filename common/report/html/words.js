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

/** A message may start with the name of a cell, whose case must stay. */
function sentence(text) {
    return (/^[a-z]+ /.test(text) ? capitalised(text) : text) + (/[.!?]$/.test(text) ? "" : ".");
}

function withArticle(noun) {
    return (/^[aeiou]/.test(noun) ? "an " : "a ") + noun;
}

/** Why a step may go as if a write had not been made yet. `newest` may be undefined. */
function explainStale({ action, cell, before, after }, newest) {
    const write = newest === undefined ? `a newer write to \`${cell}\`` : `the write of ${newest} to \`${cell}\``;
    const isBlind = after !== undefined && (action === "store" || after !== before);
    return `Nothing makes this thread see ${write} yet, so ` +
        (isBlind ? "its own write may land before that one." : "it may still get an older value.");
}

