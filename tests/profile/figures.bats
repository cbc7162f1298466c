#!/usr/bin/env bats
# Each lab's figures.csv says what its starter and its solution cost today.

source "$BATS_TEST_DIRNAME/../loop/student.bash"

setup() {
    [[ $("${LAB_NVCC:-nvcc}" --version) == *"release 13.0"* ]] || skip "they are for CUDA 13.0"
    make_checkout "$BATS_TEST_TMPDIR"
    need_solutions
}

# column NAME: that column's figures in report.json.
column() {
    sed -n "/^    \"$1\": {/,/^    }/p" report.json | sed '1d;$d'
}

@test "the solution's stored figures are those of its profile" {
    local folder number
    for folder in labs/[0-9][0-9]-*; do
        number=${folder:5:2}
        lab profile "$number" --solution --report report.json >/dev/null
        [[ -n $(column yours) ]] || continue
        [[ -f $folder/figures.csv && $(column yours) == "$(column solution)" ]] ||
            { echo "run ./lab profile $number --store" && false; }
    done
}

@test "--store writes the file anew, and a file that is damaged is passed over" {
    local stored=labs/08-argmax/figures.csv
    echo 'solution,"random' >"$stored"
    run -0 lab profile 08 --solution --report report.json
    [[ -n $(column yours) && $(column yours) == "$(column solution)" ]]
    run -0 lab profile 08 --store
    cmp "$stored" "$project/$stored"
}
