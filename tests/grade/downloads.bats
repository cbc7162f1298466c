#!/usr/bin/env bats
# Each kind of download, with the mess that real ones have, and the archives that are refused.

source "$BATS_TEST_DIRNAME/grade.bash"

setup_file() {
    grade_the_usual_answers
}

setup() {
    begin_test
    needs zip
}

@test "a folder for each student: marks, feedback, JUnit and the class page" {
    put "$right" class/ada/labs/00-lost-update/lost_update.cu
    put "$partial" class/bo/lost_update.cu
    put "$wrong" class/cy/src/lost_update.cu
    put "$starter" class/di/lost_update.cu
    mkdir class/ed
    grade class
    [[ $(head -n 1 out/grades.csv) == student,00-lost-update,total,max,id,late ]]
    rows_are ada,10,10,10,, bo,3,3,10,, cy,0,0,10,, di,0,0,10,, ed,0,0,10,,
    has out/problems.txt 'missing: ed, lab 00'
    has out/feedback/bo.txt 'Total: 3 / 10'
    has out/feedback/cy.txt 'labs/00-lost-update/lost_update.cu:'
    has out/feedback/di.html 'the unedited starter'
    has out/junit.xml '<testsuite name="bo" tests="3" failures="2" errors="0"'
    has out/index.html '3 marked: median 3, mean 4.33, of 10. 1 missing. 1 untouched.'
    has out/index.html '<td>global-race</td><td class="number">1</td>'
    lacks "$root" out/feedback
}

@test "Canvas, zipped or not: the latest counts, and late, nested and renamed files are found" {
    put "$wrong" canvas/doejane_81_900_lost_update.cu
    put "$right" canvas/doejane_81_1000_lost_update-1.cu
    put "$right" canvas/roeal_LATE_82_910_lost_update.cu
    put "$partial" canvas/roeal_LATE_82_911_lost_update-0a1b2c3d-0000-4000-8000-00000000abcd.cu
    put "$right" canvas/roeal_83_912_homework-2.CU.txt
    put "$right" 'work/My Labs/LOST_UPDATE.CU'
    put "$wrong" 'work/__MACOSX/My Labs/._LOST_UPDATE.CU'
    (cd work && tar -czf ../inner.tar.gz .)
    zip -q canvas/王芳_84_913_作业.zip inner.tar.gz
    echo 'see my link' >canvas/poeed_85_text.html
    put "$wrong" canvas/__MACOSX/._doejane_81_2000_lost_update.cu
    echo stray >canvas/notes.txt
    (cd canvas && zip -qr ../flat.zip .)
    zip -qr wrapped.zip canvas
    for download in canvas flat.zip wrapped.zip; do
        grade "$download"
        rows_are doejane,10,10,10,81, poeed,review,review,10,85, 'roeal (82),3,3,10,82,late' \
            'roeal (83),10,10,10,83,' 王芳,10,10,10,84,
        has out/problems.txt 'doejane: lost_update.cu was passed over for lab 00: it is earlier'
        has out/problems.txt 'homework-2.CU.txt was recognised as lab 00 by its kernels'
        has out/problems.txt 'poeed: unrecognised, so not graded: text.html'
        has out/problems.txt 'notes.txt belongs to no student'
    done
    [[ -f out/feedback/王芳_84.html ]]
}

@test "Moodle, in folders or flat" {
    put "$right" 'moodle/Zoë Ñandú_55_assignsubmission_file_/lost_update.cu'
    put "$partial" 'moodle/Иван Петров_56_assignsubmission_file/sub/Lost-Update.cu'
    put "$starter" 'moodle/Иван Петров_56_assignsubmission_onlinetext/onlinetext.html'
    put "$right" 'moodle/Al Roe_57_assignsubmission_file_lost_update.cu'
    (cd moodle && zip -qr ../moodle.zip .)
    LC_ALL=C grade moodle.zip
    rows_are 'Al Roe,10,10,10,57,' 'Zoë Ñandú,10,10,10,55,' 'Иван Петров,3,3,10,56,'
}

@test "Gradescope: names come from the metadata, groups share, and the latest counts" {
    put "$right" assignment_7_export/submission_99/lost_update.cu
    put "$partial" assignment_7_export/submission_100/lost_update.cu
    put "$right" assignment_7_export/submission_101/lost_update.cu
    cat >assignment_7_export/submission_metadata.yml <<'YAML'
---
submission_99:
  :submitters:
  - {':name': Jane Doe, ':sid': '0042', ':email': jane@example.edu}
  - :name: "Al Roe"
    :sid:
    :email: al@example.edu
  :created_at: 2026-01-01 10:00:00.000000000 Z
submission_100:
  :submitters:
  - :name: Jane Doe
    :sid: '0042'
    :email: jane@example.edu
submission_102:
  :submitters:
  - :name: Ed Poe
    :sid: '0042'
    :email: ed@example.edu
YAML
    zip -qr export.zip assignment_7_export
    grade export.zip
    rows_are 'Al Roe,10,10,10,al@example.edu,' 'Ed Poe,0,review,10,ed@example.edu,' \
        'Jane Doe,3,3,10,0042,' submission_101,10,10,10,,
    has out/problems.txt 'does not say whose submission this is'
}

@test "a clone is graded by its lab file, never by its solutions, tests or checker" {
    mkdir -p class/ada/.git class/ada/tests
    cp -R "$root"/{labs,solutions,lab,LICENSE} class/ada
    cp -R "$root"/tests/{answers,labs} class/ada/tests
    put "$right" class/ada/.lab/backups/lost_update.cu
    put "$partial" class/ada/labs/00-lost-update/lost_update.cu
    echo 'rubric_item() { true; }; check_lab() { true; }' >class/ada/tests/labs/rubric.bash
    put "$right" class/bo/solutions/00-lost-update/lost_update.cu # No clone: a folder of their own.
    grade class --labs 00
    rows_are ada,3,3,10,, bo,10,10,10,,
    has out/problems.txt 'outside labs/, so not graded: solutions/00'
    lacks unrecognised out/problems.txt
    refuses 'looks like one student' class/ada
}

@test "a student's choice of file name cannot change the layout or a classmate's mark" {
    put "$right" class/ada/lost_update.cu
    put "$wrong" class/bo/ada_1_2_lost_update.cu
    put "$partial" class/cy_2026_1_final/lost_update.cu
    grade class
    rows_are ada,10,10,10,, bo,0,0,10,, cy_2026_1_final,3,3,10,,
}

@test "two different answers are ambiguous; a copy or a starter beside one is not" {
    put "$right" class/ada/first/lost_update.cu
    put "$wrong" class/ada/second/lost_update.cu
    put "$starter" class/bo/lost_update.cu
    put "$right" class/bo/mine.cu
    put "$wrong" class/cy/lost_update.cu
    put "$right" 'class/cy/lost_update (1).cu'
    put "$right" class/di/a/lost_update.cu
    put "$right" class/di/b/lost_update.cu
    grade class
    rows_are ada,review,review,10,, bo,10,10,10,, cy,10,10,10,, di,10,10,10,,
    has out/problems.txt 'ambiguous which file is the answer: first/lost_update.cu, second/'
    has out/junit.xml '<testsuite name="ada" tests="3" failures="0" errors="3"'
}

@test "every lab's right answers are recognised under any name" {
    for answer in "$root"/solutions/*/*.cu "$root"/tests/answers/*/right/*.cu; do
        [[ $answer =~ .*/(solutions|answers)/([0-9][0-9]) ]]
        if [[ ${BASH_REMATCH[2]} != 00 ]]; then put "$answer" "class/${BASH_REMATCH[2]} ${answer##*/}/x.cu"; fi
    done
    grade class --labs 00 --allow-missing
    recognised=$(grep -cE '^note: ([0-9]+) .*: x.cu was recognised as lab \1 ' out/problems.txt)
    students=(class/*)
    ((recognised == ${#students[@]}))
}

@test "a starter with new comments, line ends or encoding is still untouched" {
    needs iconv
    mkdir -p class/{ada,bo}
    { echo '// Ada, 2026' && sed 's/$/\r/' "$starter"; } >class/ada/lost_update.cu
    iconv -t UTF-16 "$starter" >class/bo/renamed.cu
    grade class
    says '0 to grade, 0 graded before'
    has out/index.html '2 untouched'
}

@test "names stay text in CSV, HTML, XML and on the terminal" {
    put "$right" 'class/=HYPERLINK("x"),1/lost_update.cu'
    put "$right" 'class/<script>alert(1)&/<img src=x>.cu'
    put "$right" $'class/esc\033[2J\nline/renamed.cu'
    put "$right" $'class/Zo\x89/lost_update.cu' # Not UTF-8, as in an old zip from Windows.
    grade class
    [[ $output != *$'\033'* ]]
    has out/grades.csv $'"\'=HYPERLINK(""x""),1",10,'
    has out/grades.csv $'Zo\xEF\xBF\xBD,10,'
    has out/index.html '&lt;script&gt;alert(1)&amp;'
    lacks '<script' out/index.html out/junit.xml out/feedback/*.html
    lacks '<img' out/index.html out/junit.xml out/feedback/*.html
    lacks $'\033' out
    needs xmllint
    xmllint --noout out/junit.xml
}

@test "a download with a .. path, an absolute path or a link is refused" {
    put "$right" xx/ada/lost_update.cu
    zip -q0 plain.zip xx/ada/lost_update.cu
    LC_ALL=C sed 's|xx/ada|../ada|g' plain.zip >climbing.zip
    refuses "its path '../ada/lost_update.cu' leads out of the archive" climbing.zip
    LC_ALL=C sed 's|xx/ada/|..\\ada\\|g' plain.zip >windows.zip
    refuses 'leads out of the archive' windows.zip
    tar -cPf absolute.tar "$PWD/xx/ada/lost_update.cu"
    refuses 'leads out of the archive' absolute.tar
    ln -s "$right" xx/ada/link.cu
    zip -qy link.zip xx/ada/link.cu
    refuses 'is a link' link.zip
    ln xx/ada/lost_update.cu xx/ada/hard.cu
    tar -cf hard.tar xx/ada/{lost_update,hard}.cu
    refuses 'is a link' hard.tar
}

@test "a download that is too large, cut short, encrypted, empty or no archive is refused" {
    put "$right" class/ada/lost_update.cu
    put "$wrong" class/bo/lost_update.cu
    zip -qr whole.zip class
    head -c -200 whole.zip >cut.zip
    refuses damaged cut.zip
    zip -qr -P secret locked.zip class
    refuses encrypted locked.zip
    refuses 'no archive' course.yml
    refuses 'No such file' nowhere
    mkdir empty
    refuses 'found no students' empty
    truncate -s 3G class/ada/zeros
    tar -cSf large.tar class
    refuses 'more than the limit of 2048 MiB' large.tar
}

@test "one student's refused upload is for review, and the class is still graded" {
    put "$right" class/ada/lost_update.cu
    mkdir class/{bomb,deep,fifo,huge,link,zipped-link}
    truncate -s 300M zeros
    tar -czSf class/bomb/work.tgz zeros
    put "$right" 0.cu
    zip -q 1.zip 0.cu && zip -q 2.zip 1.zip && zip -q 3.zip 2.zip && zip -q class/deep/4.zip 3.zip
    mkfifo class/fifo/lost_update.cu
    truncate -s 2M class/huge/lost_update.cu
    ln -s "$right" class/link/lost_update.cu
    (cd class/link && zip -qy ../zipped-link/work.zip lost_update.cu)
    grade class
    rows_are ada,10,10,10,, {bomb,deep,fifo,huge,link,zipped-link},review,review,10,,
    for reason in 'limit of 256 MiB' 'nested more than 3 deep' 'over 1 MiB' 'never followed'; do
        has out/problems.txt "$reason"
    done
}

@test "a file that only looks like source, or that we cannot place, is for review" {
    put "$right" class/ada/lost_update.cu
    echo '%PDF-1.7' >class/ada/report.pdf
    mkdir class/{empty,link,rich,word}
    : >class/empty/lost_update.cu
    echo https://git.example/labs >class/link/answer.txt
    { printf '{\\rtf1 ' && cat "$right"; } >class/rich/lost_update.cu
    zip -qj class/word/lost_update.cu "$right"
    put "$starter" class/misplaced/labs/00-lost-update/lost_update.cu
    put "$partial" class/misplaced/solutions/00-lost-update/lost_update.cu
    put "$starter" class/photo/lost_update.cu
    echo picture >class/photo/screen.png
    mkdir class/renamed
    sed s/add_to_cells/add/ "$right" >class/renamed/mine.cu
    grade class
    rows_are ada,10,10,10,, {empty,link,misplaced,photo,renamed,rich,word},review,review,10,,
    has out/problems.txt 'rich, lab 00: lost_update.cu may be the answer, but it is rich text'
}

@test "a report that quotes the kernel is for review, and not a compile error" {
    mkdir -p class/ada
    { echo 'My answer is:' && cat "$right"; } >class/ada/report.txt
    grade class
    rows_are ada,review,review,10,,
}

@test "what a clone's tools leave about does not put its unedited labs in doubt" {
    put "$right" class/ada/labs/00-lost-update/lost_update.cu
    put "$root"/labs/01-*/.starter class/ada/labs/01-shared-counter/shared_counter.cu
    echo '<html>' >class/ada/race.html
    grade class --labs 00,01 --allow-missing
    rows_are ada,10,0,10,20,,
}

# notebook FIRST_LINE FILE...: a notebook with a cell for each file.
notebook() {
    local file separator=
    printf '{"cells": ['
    for file in "${@:2}"; do
        printf '%s{"source": "%s\\n%s"}' "$separator" "$1" "$(sed 's/[\\"]/\\&/g; s/$/\\n/' "$file" | tr -d '\n')"
        separator=,
    done
    echo ']}'
}

@test "a notebook's answer is the cell that it writes, and any other kernel in it is for review" {
    mkdir class
    notebook '%%writefile 00.cu' "$starter" "$partial" >class/ada.ipynb
    notebook '%%writefile 00.cu' "$right" "$partial" >class/bo.ipynb
    notebook '%%writefile -a 00.cu' "$right" >class/cy.ipynb
    notebook 'code = r' "$right" >class/di.ipynb
    mkdir class/ed
    notebook '%%writefile 00.cu' "$right" | head -c 90 >class/ed/cut.ipynb
    grade class
    rows_are ada,3,3,10,, {bo,cy,di,ed},review,review,10,,
}

@test "Canvas: the order of one attempt's files does not choose between two answers" {
    put "$right" canvas/doejane_81_900_final.cu
    put "$wrong" canvas/doejane_81_901_old.cu
    put "$right" canvas/roeal_82_902_lost_update.cu
    put "$wrong" canvas/roeal_82_903_draft.cu
    grade canvas
    rows_are doejane,review,review,10,81, roeal,10,10,10,82,
}

@test "Canvas: a number may end a group's name, or start a file's" {
    put "$right" canvas/team_1_101_9001_lost_update.cu
    put "$partial" canvas/team_2_LATE_102_9002_lost_update.cu
    put "$right" canvas/doejane_81_9003_2027_lost_update.cu
    put "$right" canvas/roeal_82_9004_00_lost_update.cu
    echo '<html>' >canvas/team_3_103_link.html
    grade canvas
    rows_are doejane,10,10,10,81, roeal,10,10,10,82, team_1,10,10,10,101, team_2,3,3,10,102,late \
        team_3,review,review,10,103,
}

@test "Blackboard: one student for all attempts, of which the latest counts" {
    mkdir board
    blackboard_attempt 'Lab_1_2 (a)' van_berg 2027-02-01-09-00-00 "$right"
    blackboard_attempt 'Lab_1_2 (a)' van_berg 2027-02-01-21-00-00 "$partial"
    blackboard_attempt 'Lab_1_2 (a)' van_dam 2027-02-01-09-00-00 "$right"
    printf 'Name: Al (van_roe)\nSubmission Field:\n%s\n' "$(<"$right")" \
        >'board/Lab_1_2 (a)_van_roe_attempt_2027-02-01-09-00-00.txt'
    grade board
    says '3 students (blackboard)'
    rows_are van_berg,3,3,10,van_berg, van_dam,10,10,10,van_dam, van_roe,review,review,10,van_roe,
    blackboard_attempt Quiz van_dam 2027-02-01-09-00-00 "$right"
    refuses 'mixes assignments' board
}

@test "Brightspace: the latest time counts, and one that we cannot read is refused" {
    put "$partial" 'space/11-700 - Ada Quill - Feb 1, 2027 1205 AM/lost_update.cu'
    put "$right" 'space/11-700 - Ada Quill - Feb 1, 2027 905 AM/lost_update.cu'
    put "$right" 'space/12-700 - Bo Marsh - Dec 31, 2026 1159 PM - lost_update.cu'
    put "$partial" 'space/12-700 - Bo Marsh - Jan 1, 2027 100 PM - lost_update.cu'
    put "$wrong" 'space/13-700 - Cy Dunn - 1 February, 2027 0900/lost_update.cu'
    put "$right" 'space/13-700 - Cy Dunn - 1 February, 2027 2100/lost_update.pdf'
    echo '<html>' >space/index.html
    grade space
    rows_are 'Ada Quill,10,10,10,11,' 'Bo Marsh,3,3,10,12,' 'Cy Dunn,review,review,10,13,'
    put "$right" 'space/14-701 - Di Poe - Feb 1, 2027 905 AM/lost_update.cu'
    refuses 'mixes assignments' space
    rm -r space/14-*
    put "$right" 'space/14-700 - Di Poe - 1 févr. 2027 0905/lost_update.cu'
    refuses 'cannot read the time in the Brightspace name' space
}
