#!/usr/bin/env bats
# The mock downloads in downloads/, each of which once got a wrong mark with nothing for review.
# Their names are invented, and the right results are model-labelled.

source "$BATS_TEST_DIRNAME/grade.bash"

mocks=$BATS_TEST_DIRNAME/downloads

setup_file() {
    is_ready || return 0
    cd "$BATS_FILE_TMPDIR" || return
    lab_grade grade "$mocks/canvas.zip" --out out --course "$mocks/course.yml"
    keep_only_outcomes
}

setup() {
    begin_test
    cp "$mocks"/* .
}

@test "one student's untouched starters add no labs, and one student's head start stops" {
    grep -E '^(version|seed)' "$mocks/course.yml" >course.yml
    grade whole.zip --gradebook one.csv
    import_is 2 '"Quill, Ada",101,aquill,A,10' '"Marsh, Bo",102,bmarsh,A,10'
    put "$right" ahead/quillada_101_9001_lost_update.cu
    put "$right" ahead/marshbo_102_9002_lost_update.cu
    put "$root"/solutions/01-*/*.cu ahead/marshbo_102_9003_shared_counter.cu
    refuses 'unclear which labs were set' ahead --gradebook one.csv
    says '01-shared-counter: 1 student'
}

@test "labs that nobody handed in stop the grading" {
    refuses 'next to nobody handed in lab 01' groups2.zip --gradebook one.csv
    says '00-lost-update: 2 students'
    refuses 'next to nobody handed in lab 01' groups2.zip --gradebook one.csv --labs 01
    [[ ! -e out/gradebook.csv ]]
}

@test "links, text, PDF, RTF and half a re-upload are for review, and only our column goes back" {
    grade canvas.zip --gradebook canvas.csv
    rows_are marshbo,3,3,6,25,102,late núñezcarla,10,0,10,25,103, \
        okafordev,review,review,review,25,104, pikeeve,review,review,review,25,105, \
        quillada,10,15,25,25,101, rossfay,review,review,review,25,106, stonegus,0,15,review,25,107,
    import_is 0 'Student,ID,SIS User ID,SIS Login ID,Section,Atomics labs (502)' \
        '    Points Possible,,,,,25.00' '"Quill, Ada",101,S101,aquill,CS480-01,25' \
        '"Marsh, Bo",102,S102,bmarsh,CS480-01,6' '"Núñez, Carla",103,S103,cnunez,CS480-01,10'
    says '7 for review'
}

@test "half a re-upload does not lower even a mark that we gave, with or without a gradebook" {
    put "$right" first/stonegus_107_9010_lost_update.cu
    put "$root"/solutions/01-*/*.cu first/stonegus_107_9011_shared_counter.cu
    sed 's/,10.00,25.00,100.00/,10.00,,100.00/' canvas.csv >earlier.csv
    grade first --gradebook earlier.csv
    import_is 2 '"Stone, Gus",107,S107,gstone,CS480-02,25'
    grade canvas.zip --gradebook canvas.csv
    lacks Stone out/gradebook.csv
    grade canvas.zip
    has out/grades.csv stonegus,review,15,review,
}

@test "the workbook's own notebook is graded" {
    grade colab.zip --gradebook one.csv --labs 00
    import_is 2 '"Quill, Ada",101,aquill,A,10'
}

@test "a Moodle team with a colon in its name is its members" {
    grade moodle-teams.zip --gradebook moodle-teams.csv --labs 00
    diff <(printf 'Participant %s\n' 15,10 16,10 19,3) <(tail -n +2 out/gradebook.csv | cut -d , -f 1,6)
}

@test "Canvas groups that end in the same number stay apart" {
    grade groups.zip --labs 00
    rows_are blue_1,3,3,10,105, red_1,10,10,10,101,
}

@test "a choice of two labs gives a perfect answer full marks" {
    printf '%s\n' 'labs: [12, 13]' 'best: 1' >course.yml
    grade choice.zip --labs 12,13
    rows_are quillada,10,0,10,10,101,
    says '0 for review, 0 missing'
    echo 'version: 1' >course.yml
    grade choice.zip --labs 12,13
    rows_are quillada,10,review,review,20,101,
}

@test "an override does not outlive a resubmission" {
    echo 'overrides: {marshbo: {00: 6}}' >>course.yml
    grade canvas.zip --labs 00
    has out/grades.csv marshbo,6,6,10,
    grade resubmitted.zip --labs 00
    rows_are marshbo,review,review,10,102,
    has out/problems.txt 'was written for other work'
}

@test "with no earlier run, an override that lowers a mark is for review until it names the work" {
    echo 'overrides: {marshbo: {00: 6}}' >>course.yml
    for _ in first again; do
        grade resubmitted.zip --labs 00
        rows_are marshbo,review,review,10,102,
    done
    pinned=$(grep -o '00: {points: 6, work: [0-9a-f]*}' out/problems.txt)
    sed -i "s/00: 6/$pinned/" course.yml
    grade resubmitted.zip --labs 00
    rows_are marshbo,6,6,10,102,
    grade canvas.zip --labs 00
    has out/grades.csv marshbo,review,review,10,
}

@test "overrides may give extra credit, and be for a student who handed in nothing" {
    echo 'overrides: {quillada: {00: 12}, htran: {total: 20}}' >>course.yml
    grade canvas.zip --gradebook canvas.csv
    has out/gradebook.csv aquill,CS480-01,27
    has out/gradebook.csv htran,CS480-02,20
}

@test "a Moodle scale gets its own values, or a stop" {
    refuses 'is marked on a scale (Fail, Pass, Merit)' moodle.zip --gradebook moodle-scale.csv
    printf '%s\n' 'drafts: mark' 'scale: {Fail: 0%, Pass: 40%, Merit: 80%}' >>course.yml
    grade moodle.zip --gradebook moodle-scale.csv
    diff <(printf 'Participant %s\n' 15,Merit 16,Merit 17,Fail) <(grep ^Participant out/gradebook.csv | cut -d , -f 1,5)
    sed -i s/Merit/Great/ course.yml
    refuses "has 'Great'" moodle.zip --gradebook moodle-scale.csv
}

@test "Moodle's late, draft and locked rows are reported, and online text is for review" {
    grade moodle.zip --gradebook moodle.csv
    rows_are 'Ada Quill,10,15,25,25,15,' 'Bo Marsh,10,15,25,25,16,late' 'Carla Núñez,3,0,review,25,17,' \
        'Dev OHara,review,review,review,25,18,' 'Eve Pike,10,0,10,25,19,'
    diff <(printf 'Participant %s\n' 15,100 16,100) <(tail -n +2 out/gradebook.csv | cut -d , -f 1,5)
    has out/problems.txt 'review: Carla Núñez: Moodle'"'"'s status is "Draft'
    has out/problems.txt 'review: Eve Pike: no mark can be entered: the grade is locked'
    echo 'late: {per-day: 10%}' >>course.yml
    grade moodle.zip --gradebook moodle.csv
    has out/grades.csv 'Bo Marsh,10,15,7.5,25,16,late,17.5'
    refuses 'add --gradebook' moodle.zip
}

@test "Gradescope's students are found in Canvas by number, login or name" {
    sed -i 's/,10.00,25.00,100.00/,10.00,,100.00/' canvas.csv
    grade gs.zip --gradebook canvas.csv
    diff <(printf '%s\n' 101,25 102,25 105,3 106,10 107,10) <(tail -n +3 out/gradebook.csv | cut -d , -f 3,7)
    says '0 for review'
    printf '%s\n' 'late: {once: 20%}' 'due: 2027-02-01 04:00 -05:00' >>course.yml
    grade gs.zip
    has out/grades.csv 'Ada Quill,10,15,25,25,S101,,0'
    sed -i 's/04:00/03:59/' course.yml
    grade gs.zip
    has out/grades.csv 'Ada Quill,10,15,20,25,S101,late,5'
    sed -i 's/ -05:00//' course.yml
    refuses 'needs its offset' gs.zip
}
