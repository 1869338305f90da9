"""Each site's round trip: the smallest upload of grades, and feedback under the names that it needs."""

import io
import json
import zipfile

import pytest
from helpers import CORRECT, IDLE, LONG, WRONG, notebook, write, zipped

CANVAS = (
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Integration ID,Section,Notes,Quiz (7),Hanoi (778),Hanoi 2 (779)\n"
    ",,,,,,,,Manual Posting,\n"
    "    Points Possible,,,,,,,1.00,5.00,10.00\n"
    '"Park, Ada",311,0042,apark,,A,shy,1.00,,1.50\n'
    '"Park, Ada",312,0043,apark2,,B,,,,\n'
    '"Núñez, José",313,0044,jn,,A,,,ex,\n'
    '"Gone, Mo",315,0046,mg,,A,,,4.00,\n'
)
CANVAS_HEADER = "\ufeffStudent,ID,Section,Hanoi (778)\n"


class TestCanvas:
    def test_the_upload_can_change_nothing_else(self, grade):
        files = {
            "parkada_311_9001_h.py": CORRECT,
            "parkada_LATE_312_9002_h.py": LONG,
            "núñezjosé_313_9003_h.py": CORRECT,
            "gonemo_999_9004_h.py": CORRECT,
        }
        run = grade(files, CANVAS)
        assert run.sheet == CANVAS_HEADER + '"Park, Ada",311,A,5\n"Park, Ada",312,B,3.5\n'
        assert "gonemo (999) has no row" in run.needs
        assert "Núñez, José (313) has ex" in run.needs
        assert [row["id"] for row in run.table("grades.csv") if row["late"]] == ["312"]

    def test_points_that_overrule_the_sheet_are_pointed_out(self, grade):
        assert "states 5.00 points" in grade({"parkada_311_9001_h.py": CORRECT}, CANVAS, "--points", 9).needs

    def test_a_clean_class_needs_nothing(self, grade):
        run = grade({"parkada_311_9001_h.py": CORRECT, "parkada_312_9002_h.py": "def solve("}, CANVAS)
        assert run.said.startswith("Nothing needs you.\n")
        assert run.sheet.endswith("312,B,0\n")

    def test_in_another_language(self, grade):
        sheet = "Alumno;ID;ID de usuario de SIS;Sección;Hanoi (778)\n  Puntos posibles;;;;2,50\nPark, Ada;311;1;A;\n"
        assert (
            grade({"parkada_311_9001_h.py": LONG}, sheet).sheet
            == "Alumno;ID;Sección;Hanoi (778)\nPark, Ada;311;A;1,75\n"
        )

    @pytest.mark.parametrize("name", ["team1_311_9001_h.py", "team_1_311_9001_h.py"])
    def test_a_group_fills_the_one_member_that_it_names(self, grade, name):
        run = grade({name: CORRECT}, CANVAS.replace(",315,", ",1,"))
        assert run.sheet.endswith('(778)\n"Park, Ada",311,A,5\n')
        assert "May be a group" in run.needs

    @pytest.mark.parametrize("name", ["team_312_311_9002_h.py", "gonemo_311_9001_h.py", "anon_x7Qp2_9001_h.py"])
    def test_an_id_in_doubt_fills_nothing(self, grade, name):
        run = grade({name: CORRECT}, CANVAS)
        assert (run.sheet, "No row" in run.needs) == (CANVAS_HEADER, True)

    def test_a_number_in_the_files_own_name_is_not_the_id(self, grade):
        assert grade({"parkada_311_312_20417_h.py": CORRECT}).table("grades.csv")[0]["id"] == "311"

    def test_feedback_is_of_the_kind_that_the_student_sent(self, grade):
        files = {
            "ada_311_9000_notes.pdf": "",
            "ada_311_9001_linked.py": WRONG,
            "bo_LATE_312_9002_h-1.ipynb": notebook(LONG),
            "cy_313_9003_h.zip": zipped({"h.py": IDLE}),
            "di_314_text.html": f"<pre>{CORRECT}</pre>",
            "team_1_315_9005_h.py": CORRECT,
        }
        run = grade(files)
        source, book, archive = run.feedback.values()
        assert list(run.feedback) == ["ada_311_9001_my-linked.py", "bo_LATE_312_9002_h-1.ipynb", "cy_313_9003_h.zip"]
        assert source.decode().startswith(WRONG.rstrip())
        assert "# Disk 2 was put on the smaller disk 1" in source.decode()
        assert "70/100" in json.loads(book)["cells"][-1]["source"]
        assert b"0/100" in zipfile.ZipFile(io.BytesIO(archive)).read("feedback.html")
        assert "di (314): Canvas takes" in run.needs
        assert "team_1 (315): Canvas would not find" in run.needs


WORKSHEET = (
    'Identifier,"Full name",Status,Group,Grade,"Maximum Grade","Grade can be changed","Last modified (submission)",'
    '"Last modified (grade)","Feedback comments"\n'
    '"Participant 15","Ada Park","Submitted for grading - 2 days late",{0},,100.000,Yes,-,"1 May 2027, 4:00 PM",Hi\n'
    '"Participant 16","Li Wu","Submitted for grading - Extension granted until: 2 May",{0},,100.000,Yes,-,-,\n'
    '"Participant 17","Анна Белова","Submitted for grading",{1},,100.000,Yes,-,-,\n'
    '"Participant 18","Bo Li","Submitted for grading",{1},,100.000,No,-,-,\n'
)
WORKSHEET_HEADER = 'Identifier,Grade,"Last modified (grade)"\n'


class TestMoodle:
    def test_the_worksheet(self, grade):
        files = {
            "Ada Park_15_assignsubmission_file/src/solution.py": LONG,
            "Ada Park_15_assignsubmission_onlinetext/onlinetext.html": "<p>Sorry.</p>",
            "Li Wu_16_assignsubmission_file_h.py": IDLE,
            "Ç¡¡á üÑ½«óá_17_assignsubmission_file_/h.py": CORRECT,
            "Bo Li_18_assignsubmission_file/h.py": CORRECT,
        }
        run = grade(files, WORKSHEET.format("", ""), column="Grade")
        rows = '"Participant 15",70,"1 May 2027, 4:00 PM"\n"Participant 16",0,-\n"Participant 17",100,-\n'
        assert run.sheet == WORKSHEET_HEADER + rows
        assert run.scores["Анна Белова"] == 100
        assert "Bo Li (Participant 18) has a formula or a locked cell" in run.needs
        assert [row["student"] for row in run.table("grades.csv") if row["late"]] == ["Ada Park"]
        page = run.feedback["Li Wu_16_assignsubmission_file_/feedback.html"].decode()
        assert "0/100" in page
        assert "Park" not in page

    def test_groups(self, grade):
        files = {"Red_17_assignsubmission_file/h.py": LONG, "Ç¡¡á_18_assignsubmission_file/h.py": CORRECT}
        run = grade(files, WORKSHEET.format("Red", "Анна"), column="Grade")
        assert run.sheet == WORKSHEET_HEADER + '"Participant 15",70,"1 May 2027, 4:00 PM"\n"Participant 16",70,-\n'
        assert [row["group"] for row in run.table("grades.csv")] == ["Red", "", "Red"]
        assert not (run.out / "feedback.zip").exists()
        assert "Not in feedback.zip (3)" in run.needs

    def test_groups_that_differ_only_in_punctuation(self, grade):
        run = grade({"C#_9_assignsubmission_file/h.py": LONG}, WORKSHEET.format("C++", "C#"), column="Grade")
        assert run.sheet == WORKSHEET_HEADER + '"Participant 17",70,-\n'

    @pytest.mark.parametrize("group", ["Team Red", "Sharks"])
    def test_a_group_gets_no_feedback_even_without_the_worksheet(self, grade, group):
        run = grade({f"{group}_17_assignsubmission_file/h.py": LONG, "Li Wu_16_assignsubmission_file/h.py": LONG})
        assert list(run.feedback) == ["Li Wu_16_assignsubmission_file_/feedback.html"]

    def test_another_name_speaks_against_the_number(self, grade):
        run = grade({"Red_15_assignsubmission_file/h.py": LONG}, WORKSHEET.format("", ""), column="Grade")
        assert run.sheet == WORKSHEET_HEADER

    def test_in_another_language_and_blind(self, grade):
        sheet = (
            "ID;Status;Bewertung;Bestwertung;Geändert (Abgabe);Geändert (Bewertung);Feedback\r\n"
            'Teilnehmer/in5512;"Abgegeben - 3 Stunden zu spät";;"15,000";"2. Mai 2027, 10:00";-;\r\n'
        )
        run = grade({"Teilnehmer in_5512_assignsubmission_file/h.py": LONG}, sheet, column="Bewertung")
        assert run.sheet == "ID;Bewertung;Geändert (Bewertung)\r\nTeilnehmer/in5512;10,5;-\r\n"
        assert run.table("grades.csv")[0]["late"]

    def test_the_gradebook_export(self, grade):
        sheet = (
            'First name,Last name,ID number,Email address,"Assignment: Hanoi (Real)",Last downloaded from this course\n'
            "Ada,Park,16,ada@example.edu,-,1798880400\nLi,Wu,,li@example.edu,-,1798880400\n"
        )
        files = {"Li Wu_16_assignsubmission_file/h.py": LONG}
        assert "--points" in grade(files, sheet).said
        assert (
            grade(files, sheet, "--points", 20).sheet == 'Email address,"Assignment: Hanoi (Real)"\nli@example.edu,14\n'
        )

    def test_a_percentage_in_another_language(self, grade):
        sheet = "Vorname,Nachname,E-Mail-Adresse,Hanoi (Prozent),Zuletzt\nLi,Wu,li@example.edu,-,1798880400\n"
        run = grade({"Li Wu_16_assignsubmission_file/h.py": LONG}, sheet, "--points", 20)
        assert (run.sheet.split()[-1], "percentages" in run.needs) == ("li@example.edu,70", True)

    def test_a_scale_is_refused(self, grade):
        sheet = 'Identifier,Full name,Grade,Scale,Last modified (grade)\nParticipant 1,Ada,,"Poor, Good",-\n'
        assert "on a scale" in grade({"a.py": CORRECT}, sheet, "--points", 5, column="Grade").said


def receipt(name, *files):
    listing = "".join(f"\tOriginal filename: {original}\n\tFilename: {stored}\n\n" for original, stored in files)
    return f"Name: {name}\nAssignment: Lab_2\nCurrent Mark: Needs Marking\n\nComments:\nNone.\n\nFiles:\n{listing}"


class TestBlackboard:
    def test_receipts_attempts_and_utf_16(self, grade):
        at = "attempt_2027-01-02-10-00-00"
        files = {
            "Lab_2_a_park_attempt_2027-01-01-09-00-00_solution.py": WRONG,
            f"Lab_2_a_park_{at}.txt": receipt("Ada Park (a_park)", ("moves.py", f"Lab_2_a_park_{at}_9f3a.py")),
            f"Lab_2_a_park_{at}_hanoi.py": "from moves import solve",
            f"Lab_2_a_park_{at}_9f3a.py": CORRECT,
            f"Lab_2_park_{at}.txt": receipt("Bo Park (park)", ("solution.py", f"Lab_2_a_park_{at}_9f3a.py")),
            f"Lab_2_jn_{at}_hanoi.py": LONG,
        }
        title = '"Hanoi [Total Pts: 1,000 Score] |44821"'
        sheet = (
            f'"Last Name"\t"First Name"\t"Username"\t"Quiz [Total Pts: 5 Score] |1"\t{title}\r\n'
            '"Park"\t"Ada"\t"a_park"\t"4"\t"Needs Grading"\r\n"Park"\t"Bo"\t"park"\t""\t""\r\n'
            '"N"\t"J"\t"JN"\t""\t""\r\n'
        )
        run = grade(files, sheet.encode("utf-16"))
        expected = f'"Username"\t{title}\r\n"a_park"\t"1000"\r\n"JN"\t"700"\r\n'
        assert (run.out / "gradebook.csv").read_bytes() == expected.encode("utf-16")
        assert run.scores["Bo Park"] == "no-code"
        assert not (run.out / "feedback.zip").exists()

    @pytest.mark.parametrize(
        ("shown", "result"),
        [("Puntuación", "znunez,14"), ("Porcentaje", "znunez,70"), ("Letra", "letters"), ("UNAM", "shown as 'UNAM'")],
    )
    def test_how_the_column_is_shown(self, grade, shown, result):
        sheet = (
            f"Apellidos,Nombre,Usuario,Hanoi [Puntos totales: 20 {shown}] |4\nNúñez,Zoe,znunez,Necesita calificación\n"
        )
        run = grade({"H_znunez_intento_2027-01-02-10-00-00_h.py": LONG}, sheet)
        assert result in (run.said if run.status else run.sheet)

    def test_without_a_receipt_the_username_may_be_in_doubt(self, grade):
        sheet = "Username,Hanoi [Total Pts: 5 Score] |4\npark,\na_park,\n"
        assert "could be" in grade({"H_a_park_attempt_2027-01-02-10-00-00_h.py": LONG}, sheet).needs


class TestBrightspace:
    SHEET = (
        "OrgDefinedId,Last Name,First Name,Hanoi Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\r\n"
        "#0042,Park,Ada,,#\r\n#20481,Núñez,Mary-Jo,,#\r\n#0044,Li,Bo,,#\r\n#0045,Li,Bo,,#\r\n"
        "#0046,Lee,Morgan,,#\r\n#0047,Morgan,Lee,,#\r\n#0048,Nan,Li,,#\r\n"
    )

    def test_the_round_trip(self, grade):
        date = "Jan 2, 2027 926 PM"
        files = {
            f"20481-7 - Ada Park - {date}/h.py": CORRECT,
            f"2-7 - Mary-Jo Núñez - {date} - my - h.py": LONG,
            f"3-7 - Bo Li - {date}/h.py": CORRECT,
            f"4-7 - 0045 - Bo Li - {date}/h.py": LONG,
            f"5-7 - Lee Morgan - {date}/h.py": IDLE,
            f"6-7 - Lin An - {date}/h.py": IDLE,
            f"7-7 - Nan Li - {date}/h.py": IDLE,
            "index.html": "",
        }
        run = grade(files, self.SHEET.encode("cp1252"))
        assert run.sheet.split("\r\n")[1:] == ["#0042,10,#", "#20481,7,#", "#0045,7,#", "#0047,0,#", ""]
        assert all(f"{name} (" in run.needs for name in ("Bo Li", "Lin An", "Nan Li"))
        assert {f"20481-7 - Ada Park - {date}/feedback.html", f"2-7 - Mary-Jo Núñez - {date} - feedback.html"} <= set(
            run.feedback
        )

    def test_a_column_added_at_the_end_changes_nothing(self, grade):
        sheet = self.SHEET.replace("Indicator", "Indicator,Remarks")
        assert grade({"1-7 - Ada Park - Jan 2, 2027 926 PM/h.py": LONG}, sheet).sheet.endswith(
            "Indicator\r\n#0042,7,#\r\n"
        )

    def test_a_site_that_writes_the_family_name_first(self, grade):
        names = ("Park Ada", "Núñez Mary-Jo", "Lee Morgan")
        run = grade({f"{n}-7 - {name} - Jan 2, 2027 926 PM/h.py": LONG for n, name in enumerate(names, 1)}, self.SHEET)
        assert run.sheet.split("\r\n")[1:] == ["#0042,7,#", "#20481,7,#", "#0046,7,#", ""]


class TestSakai:
    SHEET = (
        '"Hanoi","SCORE_GRADE_TYPE"\n""\n"Display ID","ID","Last Name","First Name","grade","Date","Late submission"\n'
        '"apark","apark","Park","Ada","","2027-01-01T10:00:00Z","On time"\n"lwu","lwu","Wu","Li","","","Late"\n'
    )

    @pytest.mark.parametrize(
        ("work", "back"), [("Submission attachment(s)", "Feedback Attachment(s)"), ("Liite", "Palaute")]
    )
    @pytest.mark.parametrize("joint", "/_")
    def test_the_round_trip(self, grade, work, back, joint):
        files = {
            f"Hanoi/Park, Ada(apark){joint}{work}{joint}h.py": CORRECT,
            f"Hanoi/Wu, Li(lwu){joint}{work}{joint}h.py": LONG,
            f"Hanoi/Wu, Li(lwu){joint}{back}{joint}solution.py": CORRECT,
            f"Hanoi/Wu, Li(lwu){joint}comments.txt": "See me.",
            f"Hanoi/Li, Bo(bli){joint}comments.txt": "",
            "Hanoi/grades.csv": self.SHEET,
        }
        assert [row["late"] for row in grade(files).table("grades.csv")] == ["", "late"]
        run = grade(files, self.SHEET, "--points", 10, column="grade")
        assert run.sheet.splitlines()[1:] == [
            '""',
            '"Display ID","ID","Last Name","First Name","grade"',
            '"apark","apark","Park","Ada","10"',
            '"lwu","lwu","Wu","Li","7"',
        ]
        assert run.feedback["Hanoi/grades.csv"].decode() == run.sheet
        assert list(run.feedback)[:-1] == ["Hanoi/Park, Ada(apark)/comments.txt", "Hanoi/Wu, Li(lwu)/comments.txt"]
        assert run.feedback["Hanoi/Wu, Li(lwu)/comments.txt"].startswith(b"See me.<pre>")

    def test_folders_in_an_unknown_language_need_a_look(self, grade):
        files = {"Wu, Li(lwu)/Xa/h.py": LONG, "Wu, Li(lwu)/Yb/h.py": CORRECT, "Li, Bo(bli)/Yb/h.py": CORRECT}
        assert set(grade(files | {"Wu, Li(lwu)/timestamp.txt": ""}).scores.values()) == {"needs-look"}

    def test_the_sheet_states_no_points(self, grade):
        assert "--points" in grade({"a.py": CORRECT}, self.SHEET, column="grade").said
        assert "letters" in grade({"a.py": CORRECT}, self.SHEET.replace("SCORE", "LETTER"), column="grade").said


class TestGradescope:
    METADATA = (
        "---\nsubmission_501:\n  :submitters:\n  - :name: Ada Park\n    :sid: 0042\n    :email: a@example.edu\n"
        "  :history:\n  - :submitters:\n    - :name: Nobody\n...\n"
        "submission_502:\n  :submitters:\n  - :name: Li Wu\n    :sid:\n    :email: l@example.edu\n"
        "  - :name: Bo Li\n    :sid: '0044'\n    :email: b@example.edu\n  :created_at: 2027-01-02 11:00:00 Z"
    )

    def test_each_member_gets_the_score(self, grade):
        files = {f"submission_{number}/h.py": code for number, code in ((501, CORRECT), (502, LONG), (503, LONG))}
        sheet = "Name,ID,Email,Hanoi\nAda Park,0042,,{}\nLi Wu,7,l@example.edu,{}\nBo Li,9,,\nNina Rossi,503,,\n"
        run = grade(files | {"submission_metadata.yml": self.METADATA}, sheet.replace("{}", ""))
        assert run.sheet == sheet.format(100, 70)
        assert "Bo Li (0044) has the name of Bo Li (9), but another id" in run.needs
        assert "submission_503" in run.needs

    def test_the_folders_alone_say_nothing(self, grade, tmp_path):
        folder = write(tmp_path / "assignment_8_export", {"submission_501/h.py": CORRECT})
        assert "has no submission_metadata.yml" in grade(folder).said


def test_feedback_holds_nothing_of_a_hidden_case(grade, tmp_path):
    exercise = "schema_version: 1\nextends: hanoi\nsizes: 1\ncases: [{sizes: 7, hidden: true}]"
    write(tmp_path, {"exercise.yaml": exercise})
    leaky = (
        "def solve(n, a, b, c):\n    print('size' + str(n))\n    assert n == 1, 'size' + str(n)\n    c.push(a.pop())"
    )
    for name in ("ada_311_9001_h.py", "Ada Park_5_assignsubmission_file/h.py", "Ada(a)/Submission attachment(s)/h.py"):
        (feedback,) = grade({name: leaky}).feedback.values()
        assert b"size1" in feedback
        assert b"size7" not in feedback
        assert b"127" not in feedback
