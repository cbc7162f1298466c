#!/usr/bin/env bats
# The tables in docs/architecture.md match common/, and its includes point the way that they say.

bats_require_minimum_version 1.7.0

setup() {
    cd "$BATS_TEST_DIRNAME/../.." || return
}

# Moves to a copy that a test may spoil.
enter_copy() {
    cp -R --parents common docs/architecture.md "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
}

# Prints the folders in the table's order.
folders() {
    awk -F '`' '/^\| `/ { print $2 }' docs/architecture.md
}

# Prints the path of each file that a table names.
named_files() {
    awk -F '`' '
        /^## / { in_simulator = /simulator/ }
        /^\| `/ { print "common/" $2 "/" $(NF - 1) }
        /^\| / && in_simulator { for (i = 2; i < NF; i += 2) print "common/sim/" $i }
    ' docs/architecture.md
}

mismatches() {
    local path
    for path in common/*/; do
        folders | grep -qxF "$(basename "$path")" || echo "$path is not in the table"
    done
    for path in $(named_files); do
        [[ -f $path ]] || echo "$path does not exist"
    done
}

bad_includes() {
    grep -rE '^\s*#\s*include' common | awk -F '["<>]' -v order="$(folders | xargs)" \
        -v private="$(grep -rlw --include='*.h' Private common | xargs)" '
        BEGIN { for (n = split(order, names, " "); n; n--) rank[names[n]] = n }
        {
            file = $1
            header = $2
            sub(/:.*/, "", file)
            sub(/^(\.\.\/)+/, "", header)
            split(file, from, "/")
            if (split(header, to, "/") == 1 || to[1] == from[2] || !(to[1] in rank)) next
            if (rank[to[1]] > rank[from[2]]) print file " includes " header ", from below"
            else if (index(private, "common/" header)) print file " includes " header ", which is private"
        }'
}

# Prints each typedef's name and file. One that spans lines ends where its brace closes in column 1.
type_names() {
    find common -name '*.[ch]' -exec awk '
        FNR == 1 { is_open = 0 }
        { sub(/ *\/[\/*].*/, "") }
        /^typedef / { is_open = 1; text = "" }
        is_open { text = text " " $0 }
        is_open && /;$/ && (/^(typedef |})/ || text !~ /[{]/) {
            is_open = 0
            gsub(/[{].*[}]|VECTOR[(][^)]*[)]|__attribute__[(][(].*[)][)]|[[][^]]*[]]/, " ", text)
            if (match(text, /[(][*][A-Za-z_0-9]+[)]/) && RSTART == index(text, "("))
                text = substr(text, 1, RSTART) substr(text, RSTART + 1, RLENGTH - 2)
            else sub(/[(].*/, "", text)
            count = split(text, words, /[^A-Za-z_0-9]+/)
            print words[count - (words[count] == "")], FILENAME
        }' {} +
}

twice_defined() {
    type_names | sort | awk '{ files[$1] = files[$1] " " $2; count[$1]++ }
        END { for (name in count) if (count[name] > 1) print name ":" files[name] }' | sort
}

@test "the tables name every folder, and only files that exist" {
    run -0 mismatches
    echo "$output"
    [[ -z $output ]]
}

@test "every include points up the table, at a public header" {
    run -0 bad_includes
    echo "$output"
    [[ -z $output ]]
}

@test "a folder or file that only one side has is found" {
    enter_copy
    mv common/site common/pages
    rm common/sim/detect/race.c
    run -0 mismatches
    [[ $output == *"common/pages/ is not in the table"* ]]
    [[ $output == *"common/site/site.h does not exist"* ]]
    [[ $output == *"common/sim/detect/race.c does not exist"* ]]
}

@test "an include from below, or of a private header, is found" {
    enter_copy
    echo '#include "sim/sim.h"' >>common/ptx/parser.h
    echo '#include "../cli/options.h"' >>common/report/json.c
    echo '#include <sim/machine.h>' >>common/device/gpu.c
    run -0 bad_includes
    [[ $output == *"common/ptx/parser.h includes sim/sim.h, from below"* ]]
    [[ $output == *"common/report/json.c includes cli/options.h, from below"* ]]
    [[ $output == *"common/device/gpu.c includes sim/machine.h, which is private"* ]]
}

@test "no two types share a name" {
    run -0 twice_defined
    echo "$output"
    [[ -z $output ]]
}

@test "a shared name is found, whatever kind of type has it" {
    enter_copy
    printf '%s\n' 'typedef struct {' '    int32_t (*call)(void);' '} Text; // Again.' \
        'typedef enum { A, B } Status;' 'typedef VECTOR(char *) Arena;' 'typedef void Random(int32_t);' \
        'typedef bool (*Command)(const char *name,' '    bool is_new);' 'typedef char Finding[8];' \
        >common/cli/again.h
    run -0 twice_defined
    for name in Text Status Arena Random Command Finding; do
        grep -q "^$name: .*common/cli/again.h" <<<"$output"
    done
}
