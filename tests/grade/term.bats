#!/usr/bin/env bats
# A term's work: assignments, late and written marks, rosters, feedback in bulk, and sources.

source "$BATS_TEST_DIRNAME/grade.bash"

setup_file() {
    grade_the_usual_answers
}

setup() {
    begin_test
    put "$right" canvas/doejane_LATE_81_900_lost_update.cu
    put "$partial" canvas/roeal_82_901_lost_update.cu
    cp "$BATS_TEST_DIRNAME"/samples/*.csv .
    sed -i 's/,A,5.00,/,A,,/' canvas.csv
}

@test "an assignment chooses its labs, points and column" {
    cat >course.yml <<'YAML'
labs: {00: 20, 01: 15}
assignments:
  week1: {labs: [00], column: Quiz}
  week2: {labs: [01], overrides: {doejane: {total: 1}}}
  retake: {labs: {00: 5}}
YAML
    printf '%s\n' 'Student,ID,Section,Quiz (6),Retake (7)' 'Jane,81,A,,' >book.csv
    refuses '--assignment week2   (labs 01)' canvas
    refuses "no assignment 'week9'" canvas --assignment week9
    refuses 'several assignments' canvas --labs 00
    refuses 'next to nobody handed in lab 01' canvas --labs 01
    grade canvas --assignment week1 --gradebook book.csv
    import_is 0 'Student,ID,Section,Quiz (6)' Jane,81,A,20
    grade canvas --assignment retake --gradebook book.csv
    import_is 0 'Student,ID,Section,Retake (7)' Jane,81,A,5
    refuses "not exactly one column 'retake'" canvas --assignment retake --gradebook canvas.csv
}

@test "with best, a review holds the total back only if it could raise it" {
    printf '%s\n' 'labs: [00, 01]' 'best: 1' >course.yml
    echo '%PDF' | tee canvas/{doejane_LATE_81_902,roeal_82_903}_shared_counter.pdf
    grade canvas
    rows_are doejane,10,review,10,10,81,late roeal,3,review,review,10,82,
    says '1 for review'
}

@test "written marks add to the total, and a student without one is for review" {
    echo 'written: {points: 10, marks: written.csv}' >course.yml
    printf '%s\r\n' 'Week 1' '' 'Points;Student;Remark' '7,5; JDOE ;good' ';aroe;' '4;epoe;' '11,5;Total;' >written.csv
    grade canvas --gradebook canvas.csv
    [[ $(head -n 1 out/grades.csv) == *,late,written ]]
    rows_are doejane,10,17.5,20,81,late,7.5 epoe,0,review,20,epoe,,4 roeal,3,review,20,82,,review
    import_is 2 '"Doe, Jane",81,0042,jdoe,A,17.5'
    has out/feedback/doejane_81.txt 'written answers: 7.5'
    printf '%s\n' student,points 81,75 >written.csv
    grade canvas
    has out/problems.txt 'row 2 gives more than the written answers are worth'
    while IFS='|' read -r contents message; do
        printf '%b\n' "$contents" >written.csv
        refuses "$message" canvas
    done <<'CASES'
name,mark\n81,1|needs a header row
student,points\n81,four|row 2: 'four' is not a number
student,points\n81,3,5|more fields than the header
student,points\n81,1\n81,2|set twice
CASES
}

@test "a download of only the late students does not take the labs from the others' marks" {
    echo 'written: {points: 10, marks: {jdoe: 10, aroe: 10}}' >course.yml
    grade canvas --gradebook canvas.csv
    sed -i 's/aroe,A,/&13.00/' canvas.csv
    rm canvas/roeal*
    grade canvas --gradebook canvas.csv
    import_is 2 '"Doe, Jane",81,0042,jdoe,A,20'
    has out/problems.txt 'review: aroe'
    echo 'overrides: {aroe: {01: 1}}' >course.yml
    grade canvas --gradebook canvas.csv --labs 00,01 --allow-missing
    has out/problems.txt 'review: aroe: the download earns 1, and the gradebook has 13, perhaps with a lab'
}

@test "Canvas tells only that work was late, so a rule by the day needs the days" {
    echo 'late: {once: 25%}' >course.yml
    grade canvas
    rows_are doejane,10,7.5,10,81,late,2.5 roeal,3,3,10,82,,0
    echo 'late: {per-day: 10%}' >course.yml
    grade canvas
    has out/problems.txt 'review: doejane: it was late, and Canvas does not tell by how much'
    echo 'overrides: {doejane: {days-late: 0}, roeal: {days-late: 9}}' >>course.yml
    grade canvas
    rows_are doejane,10,10,10,81,,0 roeal,3,0,10,82,late,3
}

@test "each day begun costs, up to the limit, after any extension" {
    blackboard_attempt Labs a 2027-02-01-23-59-59 "$right"
    blackboard_attempt Labs b 2027-02-02-00-00-00 "$right"
    blackboard_attempt Labs c 2027-02-09-12-00-00 "$right"
    blackboard_attempt Labs d 2027-02-04-12-00-00 "$right"
    printf '%s\n' 'late: {once: 5%, per-day: 10%, at-most: 50%}' 'overrides: {d: {extension: 1}}' >course.yml
    refuses "needs the assignment's" board
    echo 'due: 2027-02-01 23:59 -05:00' >>course.yml
    grade board
    rows_are a,10,10,10,a,,0 b,10,8.5,10,b,late,1.5 c,10,5,10,c,late,5 d,10,7.5,10,d,late,2.5
}

@test "a roster gives repositories to students and teams, and a stranger's to nobody" {
    put "$right" class/hw-red/lost_update.cu
    put "$partial" class/hw-zoe/lost_update.cu
    put "$right" class/epoe/lost_update.cu
    printf '%s\n' 'Repository,Student' 'https://git.example/cs/hw-red.git,jdoe' 'HW-Red,"Roe, Al"' \
        hw-zoe,0045 hw-ed,epoe >roster.csv
    printf '%s\n' 'roster: roster.csv' 'overrides: {hw-red: {00: 11}, aroe: {00: 12}}' >course.yml
    grade class --gradebook canvas.csv
    diff <(printf '%s\n' 81,22 82,24 84,6) <(tail -n +3 out/gradebook.csv | cut -d , -f 3,7)
    has out/problems.txt 'review: epoe: no mark can be entered: ./roster.csv does not say'
    has out/problems.txt 'the download has nothing for these students of ./roster.csv: epoe'
    echo epoe,0045 >>roster.csv
    grade class --gradebook canvas.csv
    lacks 0045 out/gradebook.csv
    has out/problems.txt 'gives this student both'
    echo 'a,b' >roster.csv
    refuses 'needs a header row' class
}

@test "GitHub Classroom's roster fits its repositories' names, and no name's mere ending" {
    put "$right" class/hw-1-jane/lost_update.cu
    put "$partial" class/hw-1-al/lost_update.cu
    put "$right" class/hw-1-mary-ann/lost_update.cu
    printf '%s\n' identifier,github_username,github_id,name jdoe,jane,1, aroe,Al,2, epoe,ann,3, znandu,,, >roster.csv
    grade class --roster roster.csv --gradebook canvas.csv
    import_is 2 '"Doe, Jane",81,0042,jdoe,A,20' '"Roe, Al",82,0043,aroe,A,6'
}

@test "a Canvas group's members all get its mark, and one file of feedback" {
    needs unzip
    put "$right" groups/redteam_81_900_lost_update.cu
    grade groups --gradebook canvas.csv
    has out/problems.txt 'list the members in a roster file'
    printf '%s\n' team,student 'Red Team,81' 'Red Team,aroe' >roster.csv
    grade groups --gradebook canvas.csv --roster roster.csv
    import_is 2 '"Doe, Jane",81,0042,jdoe,A,20' '"Roe, Al",82,0043,aroe,A,20'
    [[ $(unzip -Z1 out/feedback.zip) == feedback_81_900_feedback.txt ]]
    [[ $(find out/sources/00-* -type f | wc -l) == 1 ]]
}

@test "Canvas's feedback has each student's ids, and is of the kind of file whose name it will get" {
    needs zip
    needs unzip
    zip -qj canvas/poeed_83_902_work.zip "$right"
    echo '%PDF' >canvas/roeal_82_899_report.pdf
    echo '<html>' >canvas/orrdi_84_link.html
    grade canvas
    diff <(printf 'feedback_%s\n' 81_900_feedback.txt 83_902_feedback.zip 82_901_feedback.txt) <(unzip -Z1 out/feedback.zip)
    unzip -q out/feedback.zip
    cmp feedback_82_901_feedback.txt out/feedback/roeal_82.txt
    unzip -p feedback_83_902_feedback.zip feedback.txt | cmp - out/feedback/poeed_83.txt
}

@test "Moodle's feedback goes to participants, as files and comments, and never over a comment" {
    needs unzip
    put "$right" 'moodle/Jane Doe_55_assignsubmission_file_/lost_update.cu'
    put "$partial" 'moodle/Al Roe_56_assignsubmission_file_/lost_update.cu'
    sed -i '/Participant 55/s/$/Well done/; s/Al Roe/Al_1 Roe/' moodle.csv
    grade moodle --gradebook moodle.csv
    diff <(printf '%s_assignsubmission_file_/feedback.html\n' 'Al Roe_56' 'Jane Doe_55') <(unzip -Z1 out/feedback.zip)
    unzip -p out/feedback.zip 'Al*' | cmp - out/feedback/Al_Roe_56.html
    has out/gradebook.csv ',-,Well done'
    has out/gradebook.csv '<br>Failed parallel: '
    cp out/gradebook.csv imported.csv
    put "$right" 'moodle/Al Roe_56_assignsubmission_file_/lost_update.cu'
    grade moodle --gradebook imported.csv
    has out/gradebook.csv ',-,<p>Total: 10 / 10</p>'
    grade moodle
    [[ ! -e out/feedback.zip ]]
}

@test "the graded sources are in a folder for each lab and student, beside the starters" {
    put "$starter" canvas/poeed_83_902_lost_update.cu
    put "$wrong" canvas/orrdi_84_903_renamed.cu
    grade canvas
    cmp "$wrong" out/sources/00-lost-update/orrdi_84/lost_update.cu
    rm canvas/orrdi*
    grade canvas
    diff <(printf 'out/sources/%s/lost_update.cu\n' 00-lost-update/{doejane_81,roeal_82} starters/00-lost-update) \
        <(find out/sources -type f | sort)
    cmp "$starter" out/sources/starters/00-lost-update/lost_update.cu
    rm -r out/sources/starters
    refuses 'was not written by' canvas
    [[ -d out/sources/00-lost-update ]]
}
