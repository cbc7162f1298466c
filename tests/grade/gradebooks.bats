#!/usr/bin/env bats
# The course file, and filling in a downloaded gradebook.

source "$BATS_TEST_DIRNAME/grade.bash"

setup_file() {
    grade_the_usual_answers
}

setup() {
    begin_test
    put "$right" canvas/doejane_81_900_lost_update.cu
    put "$partial" canvas/roeal_82_901_lost_update.cu
    put "$right" 'moodle/Jane Doe_55_assignsubmission_file_/lost_update.cu'
    put "$partial" 'moodle/Al Roe_56_assignsubmission_file_/lost_update.cu'
    cp "$BATS_TEST_DIRNAME"/samples/*.csv .
}

@test "the course file chooses labs and scales the rubric's partial credit" {
    printf '%s\n' 'title: CS <1>' 'labs:' '  shared-counter: 5' '  0: 2.5' >course.yml
    grade canvas --allow-missing
    [[ $(head -n 1 out/grades.csv) == student,00-lost-update,01-shared-counter,total,max,id,late ]]
    rows_are doejane,2.5,0,2.5,7.5,81, roeal,0.75,0,0.75,7.5,82,
    says '0 to grade'
    has out/index.html 'CS &lt;1&gt;'
    has out/feedback/roeal_82.txt Replay
    lacks 'of 10' out/feedback
    grade canvas --labs 00
    rows_are doejane,2.5,2.5,2.5,81, roeal,0.75,0.75,2.5,82,
    echo 'labs: [00]' >course.yml
    grade canvas
    rows_are doejane,10,10,10,81, roeal,3,3,10,82,
}

@test "the seed decides the inputs, and shows nowhere" {
    put "$wrong" class/ada/lost_update.cu
    grade class
    public=$(grep -om 1 -- '--seed [0-9]*' out/feedback/ada.txt)
    echo 'seed: 31415926535' >course.yml
    grade class
    says '1 to grade'
    private=$(grep -om 1 -- '--seed [0-9]*' out/feedback/ada.txt)
    [[ $private != "$public" ]]
    lacks 31415926535 out
    # The replay command in the feedback shows the student the same finding.
    run -1 "$programs/lab" check 00 --file "$wrong" --seed "${private#* }"
    says "$(grep -om 1 'cells\[[0-9]\] should be [-0-9]*' out/feedback/ada.txt)"
}

@test "an override settles a review" {
    put "$wrong" class/ada/a/lost_update.cu
    put "$right" class/ada/b/lost_update.cu
    printf '%s\n' 'overrides:' '  ada: {00: 7.5}' >course.yml
    grade class
    rows_are ada,7.5,7.5,10,,
    has out/feedback/ada.txt 'the instructor set this mark'
}

@test "an override of what we cannot read ends when that is handed in anew" {
    echo '%PDF' >'moodle/Al Roe_56_assignsubmission_file_/answer.pdf'
    rm moodle/Al*/*.cu
    echo 'overrides: {56: {00: 2}}' >course.yml
    grade moodle
    has out/grades.csv 'Al Roe,2,2,'
    echo 'A better answer.' >>'moodle/Al Roe_56_assignsubmission_file_/answer.pdf'
    grade moodle
    has out/grades.csv 'Al Roe,review,review,'
}

@test "a faulty course file is refused with its line and cause" {
    while IFS='|' read -r contents message; do
        printf '%b\n' "$contents" >course.yml
        refuses "$message" canvas
    done <<'CASES'
later: 1\nversion: 2|course.yml:2: this course file is version 2
sede: 1|course.yml:1: unknown setting 'sede'
seed: 1\nseed: 2|course.yml:2: seed is set twice
seed:|expected a private phrase
labs:\n  99: 1|course.yml:2: there is no lab '99'
labs:\n  00: 1\n  lost-update: 2|listed twice
labs:\n  00: -1|'-1' is not a number of points
labs:\n\t00: 1|course.yml:2: not valid YAML
time-limit: 0|whole number from 1
seed: 1\n---\nlabs: [00]|a second document
seed: A long phrase that only you know.|the manual's example
overrides:\n  81: {00: 1}\n  81: {0: 2}|course.yml:3: `00` is set twice for '81'
overrides:\n  81: {00: 1}\n  doejane: {00: 2}|set twice for doejane
overrides:\n  81: {00: {work: 1f}}|has no `points`
overrides:\n  81: {written: 1}|no points for written answers
late: {per-day: 10}|'10' is not a percentage
late: {daily: 10%}|unknown setting 'daily'
due: 01/02/2027|not a time such as
due: 2027-02-30|not a time such as
scale: {Pass: 50%}|must start at 0%
labs: {00: 10, 01: 15}\nbest: 1|must be worth the same
labs: [00]\nbest: 2|at least that many labs
best: 1\nassignments: {a: {labs: [00]}}|`best` belongs under the assignment
assignments: {a: {column: A}}|needs `labs`
assignments: {a: {labs: [00], overrides: {81: {01: 1}}}}|lab 01 is not in the assignment a
written: {points: 5, marks: nowhere.csv}|cannot read ./nowhere.csv
just words|is not a course file
CASES
}

@test "a Canvas gradebook gets its marks, scaled, and one entered by hand stays unless we are told" {
    grade canvas --gradebook canvas.csv
    import_is 0 'Student,ID,SIS User ID,SIS Login ID,Section,Atomics labs (7001)' \
        '    Points Possible,,,,,20.00' '"Doe, Jane",81,0042,jdoe,A,20'
    has out/problems.txt 'review: roeal: the download earns 6, and the gradebook has 5, which did not'
    has out/problems.txt 'out of 20, so marks out of 10 were scaled'
    has out/problems.txt 'Poe, Ed (83) has no submission'
    grade canvas --gradebook canvas.csv --replace-marks
    import_is 3 '"Roe, Al",82,0043,aroe,A,6'
    has out/problems.txt 'Roe, Al (82) had 5, and now has 6'
}

@test "our own mark is replaced after a resubmission, and one changed by hand since is not" {
    grade canvas --gradebook canvas.csv
    sed -i 's/jdoe,A,/&20.00/' canvas.csv
    grade canvas --gradebook canvas.csv
    says '0 marks entered'
    says '1 there already'
    put "$partial" canvas/doejane_81_950_lost_update-1.cu
    grade canvas --gradebook canvas.csv
    import_is 2 '"Doe, Jane",81,0042,jdoe,A,6'
    sed -i 's/jdoe,A,20.00/jdoe,A,18.00/' canvas.csv
    grade canvas --gradebook canvas.csv
    import_is 2
}

@test "an override replaces a mark entered by hand, but not one entered after it" {
    echo 'overrides: {aroe: {00: 4}}' >course.yml
    for _ in first again; do
        grade canvas --gradebook canvas.csv
        import_is 3 '"Roe, Al",82,0043,aroe,A,8'
    done
    sed -i 's/aroe,A,5.00/aroe,A,9.00/' canvas.csv
    grade canvas --gradebook canvas.csv
    import_is 3
    has out/problems.txt 'review: roeal'
}

@test "a BOM, semicolons, decimal commas and CRLF go back as they came" {
    printf '\xEF\xBB\xBF%s\r\n' 'Student;ID;Section;Labs (7)' >book.csv
    printf '%s\r\n' '    Points Possible;;;2,50' 'Doe, Jane;81;A;' 'Roe, Al;82.0;A;' >>book.csv
    grade canvas --gradebook book.csv
    cmp out/gradebook.csv <(sed 's/;81;A;/&2,5/; s/;82.0;A;/&0,75/' book.csv)
}

@test "review, excused and unmatched students get no mark, and formulas stay text" {
    put "$right" canvas/stranger_99_902_lost_update.cu
    echo broken >canvas/poeed_83_903_work.zip
    printf '%s\n' 'Student,ID,Section,Labs (7)' '=1+1,81,A,' 'Al,82,A,EX' 'Ed,83,A,' >book.csv
    grade canvas --gradebook book.csv
    import_is 1 "'=1+1,81,A,10"
    has out/problems.txt 'review: stranger: no mark can be entered: matches no row'
    has out/problems.txt 'review: poeed, lab 00'
    has out/problems.txt 'roeal is excused'
}

@test "with several assignments, the column must be chosen" {
    printf '%s\n' 'Student,ID,Section,Quiz (6),Labs (7)' 'Jane,81,A,1,' >book.csv
    refuses "--column 'Labs (7)'" canvas --gradebook book.csv
    refuses "not exactly one column 'Exam'" canvas --gradebook book.csv --column Exam
    grade canvas --gradebook book.csv --column labs
    import_is 1 Jane,81,A,10
    echo 'title: Labs' >course.yml
    grade canvas --gradebook book.csv
    import_is 1 Jane,81,A,10
}

@test "a Moodle worksheet is filled in by participant, in any language" {
    grade moodle --gradebook moodle.csv
    has out/gradebook.csv 'Participant 55,Jane Doe,jdoe@example.edu,Submitted for grading,100,100.00,Yes,'
    has out/gradebook.csv 'Participant 56,Al Roe,aroe@example.edu,Submitted for grading,30,100.00,Yes,'
    lacks 'Participant 57' out/gradebook.csv
    printf '%s\n' 'ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)' \
        'Teilnehmer/in55;Jane Doe;Abgegeben;;5,00;-' 'Teilnehmer/in56;Al Roe;Abgegeben;;5,00;-' >book.csv
    grade moodle --gradebook book.csv
    diff out/gradebook.csv <(sed '/Jane/s/;;/;5;/; /Roe/s/;;/;1,5;/' book.csv)
}

@test "a Moodle team's mark goes to its members, not to the participant with the group's number" {
    put "$right" 'teams/Red team_57_assignsubmission_file/lost_update.cu'
    printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum grade' 'Participant 55,Jane,Red_team,,10.00' \
        'Participant 56,Al,Red_team,,10.00' 'Participant 57,Ed,Blue,,10.00' >book.csv
    grade teams --gradebook book.csv
    diff out/gradebook.csv <(sed 's/Red_team,/&10/; /Blue/d' book.csv)
}

@test "folders named by login fill either gradebook" {
    put "$right" class/JDOE/lost_update.cu
    grade class --gradebook canvas.csv
    has out/gradebook.csv 'jdoe,A,20'
    grade class --gradebook moodle.csv
    has out/gradebook.csv 'jdoe@example.edu,Submitted for grading,100,'
}

@test "a file that is no gradebook is refused before any grading" {
    while IFS='|' read -r contents message; do
        printf '%b\n' "$contents" >book.csv
        refuses "$message" canvas --gradebook book.csv
    done <<'CASES'
|neither a Canvas gradebook
name,mark\nJane,1|neither a Canvas gradebook
PK\003\004|is a spreadsheet
Student,ID,Section,Labs (7)\n"Jane,81,A,|unclosed quote
Student,ID,Section,Labs (7)\nDoe, Jane,81,A,1|more fields than the header
Student,ID,Section,Final Score\nJane,81,A,|has no assignment
Student,ID,Section,Labs (7)|lists no students
Username,Labs [Total Pts: 10 Letter] \x7C7\njdoe,|does not show it as a score
Username,Labs Grade Symbol,End-of-Line Indicator\n#jdoe,,#|only in a numeric item
Username,Labs [Total Pts: 10 Score] \x7C7\njdoe,|the download is from canvas, and book.csv from blackboard
CASES
    cp canvas.csv out/gradebook.csv
    refuses 'would be overwritten' canvas --gradebook out/gradebook.csv
}

@test "a Moodle team that fits no group, or two, gets nobody's row" {
    put "$right" 'teams/Ramp;D_90_assignsubmission_file/lost_update.cu'
    put "$right" 'teams/Gone_56_assignsubmission_file/lost_update.cu'
    put "$right" 'teams/A1_91_assignsubmission_file/lost_update.cu'
    printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum grade' 'Participant 55,Jane,R&D,,10.00' \
        'Participant 56,Al,Blue,,10.00' 'Participant 57,Ed,A:1,,10.00' 'Participant 58,Di,A1,,10.00' >book.csv
    grade teams --gradebook book.csv
    import_is 1 'Participant 55,Jane,R&D,10,10.00'
    has out/problems.txt 'review: Gone'
    has out/problems.txt 'review: Di: the teams "A:1" and "A1"'
    put "$right" 'french/Groupe 56_56_assignsubmission_file/lost_update.cu'
    printf '%s\n' 'Identifiant,Nom,Statut,Groupe,Note,Maximum' 'Participant 56,Al,Remis,Bleu,,"10,00"' >book.csv
    grade french --gradebook book.csv
    import_is 1
}

@test "a worksheet in another language: drafts, locks, scales and comments" {
    put "$right" 'moodle/Ed Poe_57_assignsubmission_file_/lost_update.cu'
    put "$right" 'moodle/Di Orr_58_assignsubmission_file_/lost_update.cu'
    local scale=$'"nein\n ja"'
    printf '%s\n' 'ID,Name,Status,Bewertung,Skala,Änderbar,Zuletzt geändert,Kommentare' \
        "Teilnehmer/in55,Jane Doe,Abgegeben,,$scale,Ja,-,- gut" "Teilnehmer/in56,Al Roe,Abgegeben,,$scale,Ja,-," \
        "Teilnehmer/in57,Ed Poe,Entwurf,,$scale,Ja,-," "Teilnehmer/in58,Di Orr,Abgegeben,,$scale,Nein,-," >book.csv
    echo 'scale: {nein: 0%, ja: 50%}' >course.yml
    grade moodle --gradebook book.csv
    has out/gradebook.csv 'Jane Doe,Abgegeben, ja,'
    has out/gradebook.csv 'Ja,-,"&#45; gut"'
    has out/gradebook.csv 'Al Roe,Abgegeben,nein,'
    has out/gradebook.csv '<p>Total: 3 / 10</p>'
    has out/problems.txt 'review: Ed Poe'
    has out/problems.txt 'review: Di Orr: no mark can be entered: the grade is locked'
}

@test "a gradebook in a Windows code page works, unless Moodle would get other words back" {
    sed -i 's/Doe, Jane/Do\xE9, Jane/' canvas.csv
    grade canvas --gradebook canvas.csv
    has out/gradebook.csv ,81,0042,jdoe,A,20
    sed -i '/Participant 55/s/$/Tr\xE8s bien/' moodle.csv
    refuses 'row 2 is not UTF-8' moodle --gradebook moodle.csv
}

@test "anonymous Moodle marking matches by participant" {
    put "$right" 'blind/Participant_55_assignsubmission_file/lost_update.cu'
    printf '%s\n' 'Identifier,Status,Grade,Maximum grade' 'Participant 55,Submitted for grading,,10.00' >book.csv
    grade blind --gradebook book.csv
    import_is 1 'Participant 55,Submitted for grading,10,10.00'
}

@test "a Gradescope student whose number, address and name disagree is for review" {
    local number=0 person
    for person in 'Jane Doe|0043|jdoe@example.edu' 'Cy Dunn|0044|cy@mail.example' 'Zoë Ñandú|9999|z@mail.example'; do
        IFS='|' read -r name sid email <<<"$person"
        put "$right" "export/submission_$((++number))/lost_update.cu"
        echo "submission_$number: {':submitters': [{':name': $name, ':sid': '$sid', ':email': $email}]}" \
            >>export/submission_metadata.yml
    done
    grade export --gradebook canvas.csv
    import_is 2
    has out/problems.txt 'Jane Doe: no mark can be entered: matches several rows'
    has out/problems.txt 'Cy Dunn: no mark can be entered: may be the gradebook'"'s Poe, Ed (83), but the name"
    has out/problems.txt 'Zoë (84), but the student number differs'
}

@test "a Canvas group's number is not taken for the user who has that id" {
    put "$right" groups/red_81_82_9001_lost_update.cu
    put "$right" groups/blue_1_83_9002_lost_update.cu
    grade groups --gradebook canvas.csv
    import_is 2 '"Poe, Ed",83,0044,epoe,A,20'
    has out/problems.txt 'review: red_81: no mark can be entered: either of the first two numbers'
}

@test "Blackboard's gradebook, in UTF-16 with tabs, goes back with our column alone" {
    needs iconv
    blackboard_attempt Labs jdoe 2027-02-01-09-00-00 "$right"
    blackboard_attempt Labs aroe 2027-02-01-09-00-00 "$partial"
    iconv -f UTF-8 -t UTF-16 <(tr , '\t' <blackboard.csv) >book.xls
    grade board --gradebook book.xls --column Labs
    import_is 0 '"Last Name","First Name","Username","Student ID","Labs [Total Pts: 20 Score] |7002"' \
        '"Doe","Jane","jdoe","0042","20"'
    has out/problems.txt 'review: aroe: the download earns 6, and the gradebook has 8'
}

@test "Brightspace's gradebook matches by name, and namesakes are for review" {
    put "$right" 'space/11-700 - Jane Doe - Feb 1, 2027 905 AM/lost_update.cu'
    put "$partial" 'space/12-700 - aroe Al Roe - Feb 1, 2027 905 AM/lost_update.cu'
    put "$right" 'space/13-700 - Ed Poe - Feb 1, 2027 905 AM/lost_update.cu'
    grade space --gradebook brightspace.csv --column Labs
    import_is 0 'OrgDefinedId,Username,Labs Points Grade <Numeric MaxPoints:20 Weight:10>,End-of-Line Indicator' \
        '#0042,#jdoe,20,#' '#0043,#aroe,6,#'
    has out/problems.txt 'review: Ed Poe: no mark can be entered: matches several rows'
    cut -d , -f 1,2,5- brightspace.csv >book.csv
    refuses 'Export it with First Name and Last Name' space --gradebook book.csv --column Labs
}

@test "version 1 of the course file and of a stored outcome open whole" {
    needs unzip
    local stored=$BATS_TEST_DIRNAME/version-1
    lab_grade package gradescope --course "$stored/course.yml"
    diff <(unzip -p autograder.zip course.yml) - <<'YAML'
version: 1
title: "Atomics labs"
seed: "written for the first release"
time-limit: 90
memory-limit: 2048
labs:
  00-lost-update: 20
  01-shared-counter: 7.5
YAML
    grep -v '^seed' "$stored/course.yml" >course.yml
    for outcome in out/state/*.json; do cp "$stored/outcome.json" "$outcome"; done
    put "$right" class/ada/lost_update.cu
    grade class --allow-missing
    says '0 to grade'
    rows_are ada,6,6,12,27.5,,
    has out/feedback/ada.txt 'Replay: ./lab check 00 --seed 3067655603'
    has out/index.html '<td>wrong-answer</td>'
}
