//! The words that platforms and registrars use, in English, German, French and Spanish above all.
//!
//! Each list holds words as [`squeezed`] gives them, and the most telling come first.

use super::names::{squeezed, words};

/// A longer text is no title or label, and is not searched.
pub const MAX_LABEL_BYTES: usize = 200;

/// Words with spaces between them.
#[derive(Clone, Copy)]
pub struct Vocabulary(&'static str);

impl Vocabulary {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    /// Whether the whole text is one of these.
    pub fn has(self, text: &str) -> bool {
        text.len() <= MAX_LABEL_BYTES && self.contains(&squeezed(text))
    }

    /// The same for a word that is squeezed already.
    pub fn contains(self, word: &str) -> bool {
        word.starts_with(char::is_alphabetic) && self.iter().any(|term| term == word)
    }

    pub fn has_a_word_of(self, text: &str) -> bool {
        self.has(text)
            || (text.len() <= MAX_LABEL_BYTES && words(text).iter().any(|it| self.contains(it)))
    }
}

// Titles of the columns that say who a row is.

pub const WHOLE_NAME: Vocabulary = Vocabulary(
    "fullname studentname name student displayname names students vollstandigername nomcomplet \
     nombrecompleto nometprenom nomprenom namevorname nombreyapellidos apellidosynombre nom nombre \
     姓名 氏名",
);
/// Beside one half of a name, these are the other half.
pub const EITHER_HALF: Vocabulary = Vocabulary("name nom nombre naam nome");
pub const FIRST_NAME: Vocabulary = Vocabulary(
    "firstname givenname forename givennames first firstnames vorname vornamen prenom prenoms \
     nombres voornaam",
);
pub const LAST_NAME: Vocabulary = Vocabulary(
    "lastname surname familyname last nachname familienname nomdefamille apellidos apellido \
     achternaam cognome sobrenome",
);
pub const ID: Vocabulary = Vocabulary(
    "sisuserid studentsisid sisid studentid idnumber sid studentnumber studentno orgdefinedid \
     matriculationnumber matrikelnummer matrikelnr matrnr idnummer numerodidentification \
     studentidnumber studentnr bannerid emplid netudiant noetudiant \
     numeroetudiant numerodetudiant matricule numerodeid numerodeidentificacion matricula 学号 \
     id userid",
);
/// Ids that a platform keeps for itself.
pub const EXTRA_ID: Vocabulary = Vocabulary("integrationid githubid");
pub const LOGIN: Vocabulary = Vocabulary(
    "sisloginid username login loginid netid anmeldename benutzername nomdutilisateur \
     nombredeusuario",
);
pub const EMAIL: Vocabulary = Vocabulary(
    "email emailaddress studentemail mail emailadresse adressedecourriel courriel adresseemail \
     direcciondecorreo correoelectronico correo",
);
/// In the title of a column of addresses that are not the students' own.
pub const SOMEONE_ELSE: Vocabulary = Vocabulary(
    "advisor adviser parent guardian instructor teacher tutor supervisor partner grader",
);
pub const SECTION: Vocabulary = Vocabulary(
    "labsection section sections sectionname sectionnames sectioncode sectionnumber seccion \
     labgroup group groups gruppe gruppen groupe groupes grupo grupos 班级",
);
/// Such a column lists a student's sections with commas.
pub const SEVERAL_SECTIONS: Vocabulary =
    Vocabulary("sections sectionnames groups gruppen groupes grupos");
/// The last word of a section's name, where that is no number or letter.
pub const KIND_OF_SECTION: Vocabulary = Vocabulary(
    "lecture lectures lec lab labs section tutorial recitation discussion seminar group online \
     monday tuesday wednesday thursday friday morning afternoon evening",
);
pub const ROLE: Vocabulary = Vocabulary(
    "role roles rolename courserole userrole type usertype enrollmenttype enrolmenttype \
     rolle rollen rol",
);
pub const STATUS: Vocabulary = Vocabulary(
    "registrationstatus regstatus enrollmentstatus enrolmentstatus enrollmentstate studentstatus \
     enrollment enrolment anmeldestatus teilnahmestatus status statut estado waitlistposition \
     dropdate",
);
/// Words that may stand beside one of those two, as in `Member status`.
pub const AROUND_A_ROLE: Vocabulary =
    Vocabulary("user course class member membership participant student current enrl enrol enroll");

// What marks a row that is no student.

pub const WITHDRAWN: Vocabulary = Vocabulary(
    "withdrawn withdrew withdraw withdrawal dropped drop cancelled canceled deleted inactive \
     suspended unenrolled notenrolled deregistered waitlist waitlisted waitinglist abgemeldet \
     exmatrikuliert storniert warteliste desinscrit desinscrite abandon suspendu baja retirado \
     retirada suspendido gesperrt inaktiv",
);
/// The same as registrars abbreviate it. These count only as a whole cell.
pub const WITHDRAWN_CODE: Vocabulary = Vocabulary("w wd wl dd dw");
/// Statuses that mention the waiting list, but are those of a student who has left it for the class.
pub const ADMITTED: Vocabulary =
    Vocabulary("enrolledfromwaitlist registeredfromwaitlist addedfromwaitlist");
/// Under a title from [`WITHDRAWN`], such as Moodle's `Suspended`.
pub const YES: Vocabulary = Vocabulary("yes y true x ja oui si");
/// A role or a status that puts someone in the class.
pub const ENROLLED: Vocabulary = Vocabulary(
    "student studentenrollment learner teilnehmer etudiant estudiante enrolled registered active",
);
/// Words that may stand beside one of those, as in `Web Registered`, and change nothing.
pub const AROUND_ENROLLED: Vocabulary = Vocabulary("web currently with w consent");
pub const STAFF_ROLE: Vocabulary = Vocabulary(
    "instructor teacher editingteacher professor lecturer faculty staff ta assistant tutor grader \
     marker designer builder observer manager admin administrator coordinator teacherenrollment \
     taenrollment trainer dozent dozentin lehrer enseignant enseignante tuteur profesor profesora \
     docente professeur lehrende lehrkraft reader observerenrollment designerenrollment",
);
/// Labels of the row that holds each column's maximum.
pub const MAXIMUM_ROW: Vocabulary = Vocabulary(
    "pointspossible possiblepoints totalpossible points maxpoints maximumpoints outof \
     moglichepunkte maximalpunktzahl pointspossibles bareme puntosposibles",
);
/// Labels of the other rows that platforms and spreadsheets add.
pub const SUMMARY_ROW: Vocabulary = Vocabulary(
    "manualposting muted date classaverage average averages overallaverage groupaverage mean \
     median total totals subtotal grandtotal totalstudents sum count range minimum maximum \
     exported generated summe gesamt gesamtergebnis insgesamt anzahl mittelwert durchschnitt \
     gesamtdurchschnitt moyenne moyennegenerale totalgeneral somme promedio promediogeneral suma \
     合计 总计",
);
/// In a longer label, such as `Class total`. None of these is anyone's name.
pub const SUMMARY_WORD: Vocabulary = Vocabulary(
    "total totals average median stddev stdev deviation highest lowest students records generated \
     exported printed downloaded summe durchschnitt moyenne promedio",
);
/// Labels that are names too. They count as labels where a list has ids, and their row has none.
pub const SUMMARY_OR_NAME: Vocabulary = Vocabulary("max min avg");
/// In a line above a list.
pub const HEADING: Vocabulary = Vocabulary(
    "list class roster lab course section export exported report name names student students \
     participants liste klasse kurs namen teilnehmer teilnehmende studierende classe cours nom \
     noms etudiant etudiants eleves lista clase curso nombre nombres alumno alumnos estudiante \
     estudiantes nome naam",
);
/// What people type where they have no value.
pub const NO_VALUE: Vocabulary = Vocabulary("na none null tbd");

// Gradebooks.

/// What Moodle puts before an activity's name, with a colon.
pub const MOODLE_ACTIVITY: Vocabulary = Vocabulary(
    "assignment quiz lesson workshop forum externaltool aufgabe test lektion externestool devoir \
     lecon atelier outilexterne tarea cuestionario examen leccion taller foro herramientaexterna",
);
/// What Moodle puts after a title, in brackets.
pub const MOODLE_POINTS: Vocabulary = Vocabulary("real punkte brut");
pub const MOODLE_PERCENTAGE: Vocabulary =
    Vocabulary("percentage prozent prozentwert prozentsatz pourcentage porcentaje");
pub const MOODLE_TEXT: Vocabulary =
    Vocabulary("feedback letter note notenstufe lettre letra retroalimentacion comentarios");
pub const MOODLE_LAST_COLUMN: Vocabulary = Vocabulary(
    "lastdownloadedfromthiscourse zuletztausdiesemkursgeladen derniertelechargementdepuiscecours \
     ultimodescargadodesdeestecurso ultimadescargadeestecurso",
);
/// Moodle's grading worksheet has one grade, and its maximum in the next column.
pub const WORKSHEET_MAXIMUM: Vocabulary =
    Vocabulary("maximumgrade bestwertung notemaximale calificacionmaxima");
/// The end of the title of a column that repeats the maximum of the one before it.
pub const MAXIMUM_BESIDE: Vocabulary = Vocabulary("maxpoints max maximum outof");
/// Above the students, these label the maximum. Below them, they may be the best grade.
pub const MAXIMUM_OR_BEST: Vocabulary = Vocabulary("max maximum");
/// In a title's brackets, beside the maximum: `Lab 1 (out of 10)`.
pub const AROUND_A_MAXIMUM: Vocabulary =
    Vocabulary("pt pts point points marks punkte puntos max maximum out of von sur de");
/// In the title of a column of grades.
pub const GRADE: Vocabulary = Vocabulary(
    "grade score total points mark marks lab quiz test exam homework hw assignment midterm final \
     note punkte bewertung nota calificacion",
);
