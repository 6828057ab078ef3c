// Generated from the Rust types by src/protocol/reference.rs

/** The answer to a line. `code` is there only when `ok` is false. */
type Reply = { type: "reply", ok: boolean, code?: Code, text: string, events: Array<AnyEvent>, state: State };
/** A message that comes unasked. */
type News = ServerEvent & { text: string, state: State };
/** It has the fields of an `Activity` when `mode` is `game`. */
type State = BaseState & (Activity | { session?: undefined });
/** A session under way, as far as its player can see it. */
type Activity = { session: SessionId, game: Game,
  /** The lab's id, in an exercise. */ lab?: string, exercise?: string, race?: RaceId,
  /** In a graded hunt, its terms, with the turns and the undos that are still left. */ terms_left?: Caps,
  /** The undo list. Null in a quiz, and in the view of a watched player who is not in JSON mode. */ history: HistoryView | null,
  /** Only while a command or an answer is unfinished. */ awaiting?: UnfinishedCommand } & ({ "view": "quiz" } & QuizView | GameView);
/** A way forward that takes no risk. */
type Advice = {
  /** The safe rooms to walk through, ending at the goal. Empty if the player is there. */ route: Array<Room> } & ({ "goal": "shoot", aim: Array<Room>, wumpus: Rooms } | { "goal": "fetch_arrow" } | { "goal": "explore", room: Room, evidence: Evidence });
/** A question, with the answer given and the right one. */
type AnsweredQuestion = {
  /** From 1. */ number: number, question: Question, given: QuizAnswer, right: QuizAnswer };
/** An event of a reply. */
type AnyEvent = SessionEvent | ServerEvent;
/** All that the player may know of where they stand, and nothing hidden. */
type BaseState = {
  /** Your handle. */ player: string, role: Role, connection: ConnectionId, mode: ModeName, prompt: string,
  /** Changes whenever a line could come to mean something else. `/at` takes it. */ stamp: string,
  /** Your real name, if you are on the class list. */ name: string | null, private: boolean,
  /** The question, perhaps empty, while your hand is up. */ hand: string | null,
  /** Until the exercise that you are in closes for you. */ seconds_left: number | null,
  /** The race that you have joined, until it is over or you leave it. */ racing: Racing | null };
/** One check that some students' programs have failed. */
type BugRow = { exercise: string, check: string,
  /** How many students have failed it in any submission, and how many have had a program run. */ students: number, tested: number,
  /** One to show. Of those that failed it, it has the fewest other failures. */ submission: SubmissionId };
/** The terms of a graded Wumpus hunt. */
type Caps = {
  /** Undone turns count. Null for no limit. */ max_turns: number | null,
  /** Null for no limit. */ max_undos: number | null,
  /** The percentage of the points that each needless risk costs. */ risk_cost_percent: number };
type CheckReport = { game: Game, program: string, conclusion: Conclusion,
  /** Out of 100. `None` means that a person must look. */ mark: number | null, parts: Array<PartMark>, passed: number, failed: number, skipped: number,
  /** Why the check did not begin or stopped early, such as the compiler's errors. */ error: string | null,
  /** The program's habits, a sentence each. */ learnt: Array<string>,
  /** What is worth knowing but costs no marks. */ notes: Array<string>,
  /** What the heap showed of a linked list, if it could be counted. */ list: ListEvidence | null, checks: Array<CheckResult> };
/** One that has failed also has the fields of a `Failure`. */
type CheckResult = { name: string, part: string, status: CheckStatus,
  /** What passing it earns. One that is left out has 0. */ out_of: number, rule: string,
  /** Why it was skipped. */ reason?: string | null };
type CheckStatus = "passed" | "failed" | "skipped";
type ClassBoard = {
  /** Those who are present: raised hands first, longest raised first, then the stuck. */ students: Array<StudentRow>,
  /** Everyone who has handed in a program, present or not. Those who need a look come first. */ programs: Array<HandInRow>,
  /** Of those who are due. */ absent: number,
  /** Connections of people who are not on the list, or not logged in yet. */ guests: number, points: number,
  /** Mistakes in lab files, and whatever else needs a look. */ warnings: Array<string>,
  /** The id of the lab that is shown. */ lab: string | null, labs: Array<string>,
  /** Null for the whole class. */ section: string | null, sections: Array<string> };
/** The kinds of refusal. Their names are part of the protocol, so they never change. */
type Code = "unknown_command" | "bad_argument" | "extra_words" | "not_adjacent" | "nothing_to_undo" | "cancelled" | "disabled" | "line_too_long" | "not_utf8" | "holds_secret" | "login_failed" | "name_taken" | "login_required" | "forbidden" | "not_found" | "wrong_state" | "in_use" | "closed" | "no_attempts_left" | "rate_limited" | "store_failed" | "stale" | "needs_section" | "needs_end" | "confirm";
type ConceptRow = {
  /** It never changes. */ key: string, title: string,
  /** How many first attempts tested it, and how many of those missed it. */ tested: number, missed: number, percent_missed: number,
  /** One that missed it, to show, and the line at which it did. */ session: SessionId | null, line: number | null };
type Conclusion = "marked" | "needs-a-person" | "did-not-build" | "our-fault";
/** Never repeats, even after a restart. */
type ConnectionId = number;
/** A way to go, as seen by whoever faces some orientation. */
type Direction = "straight" | "left" | "back" | "right";
/** For each hazard, a room next to the safe one in which nothing of it was sensed. Without such a room, the hazard is ruled out by everything sensed taken together. */
type Evidence = { no_stench_in: Room | null, no_draft_in: Room | null, no_bats_in: Room | null };
/** Each count is of students. */
type ExerciseCounts = { name: string, status: string,
  /** If no section was asked for, those for which it is open just now. */ open_sections: Array<SectionStatus>, started: number,
  /** In the exercise just now. */ working: number, finished: number, full_marks: number };
/** The kind of a graded exercise, with the numbers that its lab file sets. */
type ExerciseParameters = { "hunt": Caps } | { "quiz": { questions: number } } | { "undo": { questions: number } };
type ExerciseRow = { name: string,
  /** What follows `/start ` to begin it, like `lab-1/walk`. */ start: string, game: Game,
  /** Whether a program is handed in for it. Otherwise it is played. */ is_program: boolean, points: number,
  /** Of the best attempt. Null before the first. */ score: number | null, attempts: number, attempts_used: number, unfinished: boolean,
  /** The attempt that is unfinished. Unlike `/start`, `/resume` with it cannot begin another. */ session: SessionId | null, open: boolean,
  /** When it is open, in words. */ status: string,
  /** Until it next opens or closes. */ changes_in_seconds: number | null };
/** What one student has been given at one exercise. */
type ExtensionRow = { name: string, player: string, exercise: string, minutes: number,
  /** Whether they were given time after their section's was up. */ make_up: boolean, extra_attempts: number,
  /** When it is open for them, in words. */ status: string, open: boolean };
type ExtraTimeRow = { name: string, player: string, factor: number };
/** The evidence that a rule is broken. */
type Failure = {
  /** What is wrong, in a sentence. */ problem: string, input: string, expected: string, got: string, drawing: string | null,
  /** The likely cause, which is empty if nothing points to one. A report fills in `None` with the usual cause for its check. */ cause: string | null,
  /** A command that shows the failure again. */ repeat: string };
/** One of several steps that one line took. */
type FrameStep = {
  /** This step's part of the line's `output`. */ output: string,
  /** The state after the step. */ view: Prompt,
  /** The undo list after the step. */ history: HistoryView | null };
/** The times in force, and every exception to them. */
type FullTimetable = { labs: Array<LabTimes>,
  /** The students whose windows are stretched. */ extra_time: Array<ExtraTimeRow>,
  /** The section that it is limited to, and all that there are. */ section: string | null, sections: Array<string>,
  /** Mistakes in lab files, and whatever else needs a look. */ warnings: Array<string> };
/** A game, by the name that starts it. */
type Game = "navigate" | "walk" | "wumpus";
/** Something that happened in one of the games. */
type GameEvent = NavigateEvent | WalkEvent | WumpusEvent;
/** What the player of a game may know of its state. `view` names the game. */
type GameView = { "view": "navigate" } & NavigateView | { "view": "walk" } & WalkView | { "view": "wumpus" } & WumpusView;
/** Something that can happen in any session. */
type GeneralEvent =
  | { type: "undone" }
  | { type: "help" }
  | { type: "ended", game: Game, outcome: Outcome };
/** Why the server hangs up. */
type GoodbyeReason = "quit" | "shutdown" | "idle" | "evicted" | "kicked" | "revoked" | "replaced" | "foreign" | "full";
/** The blocked squares, lowest first. */
type Grid = Array<number>;
/** An exercise for which a program is handed in, as one student stands with it. */
type HandIn = { lab: string, exercise: string, points: number,
  /** Of the best submission. */ score: number | null, attempts: number, attempts_used: number,
  /** Whether it is open for them, and the same in words. */ open: boolean, status: string, rubric: Rubric,
  /** Newest first. */ submissions: Array<SubmissionSummary> };
/** What one student has handed in for one exercise, for the staff's board. */
type HandInRow = { name: string, player: string, exercise: string,
  /** How many they have made. */ submissions: number, score: number | null,
  /** The one that needs a look, or else the best, or else the latest. */ submission: SubmissionId, waiting: boolean,
  /** Why a person should read it. */ needs_look: string | null };
/** What a replay shows of a game that hides something. */
type Hidden = { "view": "wumpus" } & WumpusHidden;
/** One state in the undo history. */
type HistoryNode = { "view": "navigate" } & NavigateNode | { "view": "walk" } & WalkNode | { "view": "wumpus" } & WumpusNode;
/** The linked list behind undo. A turn pushes a node, and `u` pops one. */
type HistoryView = {
  /** Newest first. Of a long list, only the newest. */ nodes: Array<HistoryNode>,
  /** How many nodes the list has, with any that `nodes` leaves out. */ length: number };
/** How others reach the server: the page, and the line protocol. */
type JoinAddresses = { url: string, host: string,
  /** For telnet and netcat. Null if the plain port is off. */ port: number | null,
  /** For a client such as `openssl s_client`. Null without TLS. */ tls_port: number | null };
/** One student's view of the labs. The fields of the first of `labs` are repeated beside it. */
type LabOverview = {
  /** Those that are open come first, the soonest to close leading. The rest follow, nearest first. */ labs: Array<LabScores>,
  /** Its id. */ lab: string, title: string, exercises: Array<ExerciseRow>,
  /** The sum of the scores, out of `points`. */ total: number, points: number,
  /** Whether any exercise is open for you, and the same in words. */ open: boolean, status: string };
/** What to teach again, for one lab. */
type LabReport = { lab: string, title: string,
  /** The section that it is limited to. */ section: string | null, students: number,
  /** Those that a first attempt has tested, the most missed first. */ concepts: Array<ConceptRow>,
  /** What the programs that were handed in got wrong, the commonest first. */ bugs: Array<BugRow>,
  /** Of each exercise, in the lab's order. */ exercises: Array<Spread>, total: Spread,
  /** Those who have no attempt at any exercise, though the lab has opened for them. */ not_started: Array<StudentName>,
  /** How many more have none, because it has not opened for their section yet. */ not_yet_open: number,
  /** Attempts that could not be read, and are left out. */ unreadable: Array<SessionId> };
type LabScores = {
  /** Its id. */ lab: string, title: string, exercises: Array<ExerciseRow>,
  /** The sum of the scores, out of `points`. */ total: number, points: number,
  /** Whether any exercise is open for you, and the same in words. */ open: boolean, status: string };
type LabTimes = { lab: string, title: string,
  /** The zone of its times, like `America/Chicago`. */ zone: string,
  /** Whether extra time stretches its windows. */ timed: boolean, windows: Array<WindowRow>, extensions: Array<ExtensionRow> };
type LeaderRow = { rank: number, player: string,
  /** Their real name, if they are staff. */ staff: string | null,
  /** Wins without a needless risk. */ clean_wins: number, wins: number, played: number,
  /** Over the wins. */ average_turns: number | null };
type ListEvidence = "seen" | "never-freed" | "not-seen";
/** What was given up while a player was away for too long. */
type Lost = "race" | "watch" | "private";
/** Where the last query ended. */
type Marker = { square: Square, facing: Orientation };
type ModeName = "lobby" | "game" | "watching" | "replay";
/** A query and its answer. */
type MoveCheck = {
  /** The way that the move goes. */ heading: Orientation,
  /** Null if it is off the grid. */ destination: Square | null, legal: boolean, square: Square, orientation: Orientation, direction: Direction };
/** Where does this move lead, or is it illegal? */
type MoveQuestion = { blocked: Grid, square: Square, orientation: Orientation, direction: Direction };
/** Something that happened in `navigate`. */
type NavigateEvent =
  | { type: "listed", squares: Array<Square> }
  | { type: "verdict" } & MoveCheck
  | { type: "why" } & MoveCheck
  | { type: "grid_changed", squares: Array<Square>, blocked: boolean }
  | { type: "grid", blocked: Grid, marker: Marker | null }
  | { type: "restored", marker: Marker | null };
/** One state in the undo history of `navigate`. */
type NavigateNode = {
  /** The starting state is 1. */ move: number, blocked: Grid,
  /** Null before the first query. */ marker: Marker | null };
/** The state of `navigate`. */
type NavigateView = {
  /** The number of the next turn, from 1. */ move: number,
  /** Whether the opening list of blocked squares still lacks its closing 0. */ listing: boolean, blocked: Grid,
  /** Null before the first query. */ marker: Marker | null };
/** What the lobby can offer you, so that a page needs no button that would be refused. */
type Offers = {
  /** Those that you may play freely just now. */ games: Array<Game>,
  /** Whether you may use `/name`, and `/say`. */ naming: boolean, chat: boolean,
  /** As `/who` lists them. */ players: Array<WhoRow>, total: number,
  /** The class's first, then the newest. */ races: Array<RaceRow> };
/** A point of the compass. North is towards square 1. */
type Orientation = "north" | "west" | "south" | "east";
/** How a session ended. */
type Outcome = "won" | "pit" | "eaten" | "own-arrow" | "origin" | "boundary" | "quit" | "done" | "limit" | "stopped";
type PartMark = { name: string,
  /** `None` if one of its checks could not finish. */ mark: number | null, out_of: number };
/** How far one racer has come. */
type Placing = { player: string,
  /** Their real name, if they are staff. */ staff: string | null, outcome: Outcome | null, turns: number,
  /** Null until they have finished, since it would be a hint. */ needless_risks: number | null,
  /** From the start of the race to their finish. */ ms: number | null,
  /** Whether they left the race before their game had ended. */ left: boolean };
/** The rooms that could hold each hazard, going by all that the player has lived to see. */
type PossibleRooms = { wumpus: Rooms, pits: Rooms, bats: Rooms };
/** The answer to `GET /api/projector`. */
type ProjectorPage = { join: JoinAddresses, title: string | null, online: number, enrolled: number, present: number, exercises: Array<ExerciseCounts>,
  /** It lists every racer, and those with an `outcome` have finished. In a lab, one who has chosen their own name is shown like `racer 7`. */ race: Standings | null,
  /** Until that race's time limit, while it runs. */ race_seconds_left: number | null,
  /** The id of the lab that is shown. */ lab: string | null, labs: Array<string>,
  /** Null for the whole class. */ section: string | null, sections: Array<string> };
/** What the player may know, and what the session is waiting for. */
type Prompt = {
  /** Only while a command or an answer is unfinished. */ awaiting?: UnfinishedCommand } & ({ "view": "quiz" } & QuizView | GameView);
/** A question of a quiz. */
type Question = { "topic": "navigate" } & MoveQuestion | { "topic": "walk" } & WalkQuestion | { "topic": "undo" } & UndoQuestion;
/** An answer to a question, right or wrong. */
type QuizAnswer = { "topic": "navigate", destination: Square | null } | { "topic": "walk", ending: WalkEnding, x: number, y: number } | { "topic": "undo", room: Room, move: number, length: number };
/** Something that happened in a quiz. */
type QuizEvent = { type: "marked", /** 0, 0.5 or 1. */ credit: number };
/** The state of a quiz. */
type QuizView = {
  /** The number of the question, from 1. */ move: number,
  /** How many there are. */ questions: number,
  /** Null once all are answered, and in a replay that must not give it away. */ question: Question | null };
type RaceId = number;
type RacePhase = "open" | "running" | "over";
/** A race that is not over, and that is open to people like you. */
type RaceRow = { race: RaceId, phase: RacePhase,
  /** Null for the class's. */ host: string | null, for_class: boolean, section: string | null, minutes: number, racers: number, may_join: boolean };
type Racing = { race: RaceId, phase: RacePhase,
  /** Whether `/go` is yours to type. */ is_host: boolean,
  /** Until its time limit or, before the start, until it is called off. */ seconds_left: number };
/** Each role may do all that the ones before it may. */
type Role = "guest" | "named" | "student" | "staff";
/** One of 1 to 20. */
type Room = number;
/** A set of rooms, lowest first. */
type Rooms = Array<number>;
/** What a student is told beforehand. Every `out_of` is a share of 100. */
type Rubric = { game: Game, parts: Array<RubricPart>,
  /** The parts that count for nothing with these settings. */ left_out: Array<string>, never_checked: Array<string> };
type RubricCheck = { name: string, rule: string, out_of: number };
type RubricPart = { name: string, out_of: number, checks: Array<RubricCheck> };
type SectionStatus = { section: string, status: string };
/** What lies in an adjacent room: the Wumpus, a pit, bats. */
type Senses = { stench: boolean, draft: boolean, bats: boolean };
type ServerEvent =
  | { type: "info" }
  | { type: "help" }
  | { type: "goodbye", reason: GoodbyeReason }
  | { type: "named", player: string, code: string }
  | { type: "renamed", player: string }
  | { type: "guest_key", code: string }
  | { type: "logged_in", player: string, role: Role }
  | { type: "logged_out" }
  | { type: "not_restored", what: Lost }
  | { type: "session_started", session: SessionId, game: Game }
  | { type: "session_resumed", session: SessionId, game: Game }
  | { type: "session_set_aside", session: SessionId }
  | { type: "session_ended", session: SessionId, /** Null until it ends. */ outcome: Outcome | null, /** Undone turns included. */ turns: number, /** Undone ones included. */ needless_risks: number, /** Whether it counts on the leaderboard. */ ranked: boolean, /** For an exercise, the share of its points earned, from 0 to 1. */ share: number | null }
  | { type: "session_taken", session: SessionId }
  | { type: "free_play_stopped", session: SessionId }
  | { type: "session_stopped", session: SessionId, events: Array<AnyEvent> }
  | { type: "resumable", session: SessionId, count: number }
  | { type: "sessions", sessions: Array<SessionSummary>, /** Whether there are older ones. */ more: boolean }
  | { type: "history" } & HistoryView
  | { type: "top", leaders: Array<LeaderRow> }
  | { type: "replay_opened", session: SessionId, game: Game, player: string, /** The player's real name. Only staff get it. */ name: string | null, outcome: Outcome | null, /** The number of the last frame. */ lines: number, summary: SessionSummary }
  | { type: "frame", events: Array<SessionEvent>, /** The state after the line. */ view: Prompt, /** Null if the game hides nothing, or if you may not see it yet. */ hidden: Hidden | null, /** The undo list after the line. Null in a quiz. */ history: HistoryView | null, /** The question that this line answered. Draw it in place of `view`, which has the next one. */ answered: AnsweredQuestion | null, /** Each step of a line that took several, as a plain `walk` and `run` do. Otherwise empty. */ steps: Array<FrameStep>, /** 0 for the start, and then 1 for the first line typed. */ line: number, /** Milliseconds since the session started. */ ms: number, /** The line typed. Null for the start, and for an ending from outside. */ input: string | null, /** What the player was sent. */ output: string, /** For a Wumpus move or shot. */ verdict: Verdict | null, /** The verdict in words: the danger, its clue, its chance and the better move. */ explanation: string | null }
  | { type: "transcript", frames: Array<TranscriptLine> }
  | { type: "replay_closed" }
  | { type: "who", players: Array<WhoRow>, total: number }
  | { type: "said" }
  | { type: "chat", from: string, message: string, private: boolean, /** The speaker's real name, if they are staff. */ staff: string | null }
  | { type: "announcement", from: string, message: string, /** The speaker's real name. */ staff: string }
  | { type: "quiet", on: boolean }
  | { type: "muted", on: boolean }
  | { type: "missed", count: number }
  | { type: "private", on: boolean }
  | { type: "watching", player: string, /** Their real name, if they are staff. */ staff: string | null, /** Null while they are in the lobby. */ view: Activity | null }
  | { type: "watched", player: string, /** Null when a session starts, is left, or is ended from outside. */ input: string | null, /** Null once they have left the session. */ view: Activity | null, events: Array<AnyEvent> }
  | { type: "fell_behind", player: string, view: Activity | null }
  | { type: "watch_ended", player: string }
  | { type: "watcher_joined", player: string, staff: string | null }
  | { type: "watcher_left", player: string, staff: string | null }
  | { type: "race_opened", race: RaceId, minutes: number, for_class: boolean, /** The section that a class's race is limited to. */ section: string | null }
  | { type: "race_joined", race: RaceId, player: string, staff: string | null, /** How many have joined. */ racers: number }
  | { type: "race_rejoined", race: RaceId }
  | { type: "race_left", race: RaceId }
  | { type: "race_host", race: RaceId, player: string, staff: string | null }
  | { type: "race_started", events: Array<AnyEvent> }
  | { type: "race_progress", race: RaceId, hunting: number, player: string, /** Their real name, if they are staff. */ staff: string | null, outcome: Outcome | null, turns: number, /** Null until they have finished, since it would be a hint. */ needless_risks: number | null, /** From the start of the race to their finish. */ ms: number | null, /** Whether they left the race before their game had ended. */ left: boolean }
  | { type: "race_finish", race: RaceId, hunting: number, player: string, /** Their real name, if they are staff. */ staff: string | null, outcome: Outcome | null, turns: number, /** Null until they have finished, since it would be a hint. */ needless_risks: number | null, /** From the start of the race to their finish. */ ms: number | null, /** Whether they left the race before their game had ended. */ left: boolean }
  | { type: "race_dropout", race: RaceId, player: string, staff: string | null, hunting: number }
  | { type: "race_over", race: RaceId, phase: RacePhase, /** Null until the race is over. */ seed: number | null, /** Winners from the best, then those still hunting, then the rest, each from the furthest on. */ standings: Array<Placing> }
  | { type: "race_cancelled", race: RaceId }
  | { type: "lab" } & LabOverview
  | { type: "attempt", exercise: string, /** Its number, from 1. */ attempt: number, task: ExerciseParameters }
  | { type: "scored", score: number, points: number }
  | { type: "hand_in", lab: string, exercise: string }
  | { type: "submission_checked", submission: SubmissionSummary }
  | { type: "submission" } & SubmissionDetail
  | { type: "time_left", exercise: string, seconds: number }
  | { type: "exercise_closed", session: SessionId }
  | { type: "timetable" }
  | { type: "hand", player: string, name: string, message: string }
  | { type: "hand_lowered" }
  | { type: "class_board" } & ClassBoard
  | { type: "full_timetable" } & FullTimetable
  | { type: "report" } & LabReport
  | { type: "attempt_granted", exercise: string }
  | { type: "code_issued", player: string, name: string, code: string }
  | { type: "labs_edited", changes: Array<string>, warnings: Array<string> };
/** Something that happened in a session. */
type SessionEvent = GeneralEvent | GameEvent | QuizEvent;
/** Never repeats, even after the session is removed. */
type SessionId = number;
type SessionSummary = { session: SessionId, game: Game,
  /** Null while it is unfinished. */ outcome: Outcome | null, started: string, player: string,
  /** The player's real name. Only staff get it. */ name: string | null, lab: string | null, exercise: string | null,
  /** Which of the player's attempts at the exercise it is, from 1. */ attempt: number | null,
  /** The share of the exercise's points earned, from 0 to 1. */ share: number | null,
  /** That share in points, and what the exercise is worth, if its lab is being served. */ score: number | null, points: number | null, race: RaceId | null,
  /** Whether you could `/resume` it, and `/replay` it, just now. */ may_resume: boolean, may_replay: boolean };
type SourceFile = { path: string, /** A long file is cut short. */ text: string };
/** The best scores of the students who have started. Each figure is null if there are none. */
type Spread = {
  /** The exercise, or `total`. */ name: string, points: number, started: number, lowest: number | null, median: number | null, mean: number | null, highest: number | null,
  /** How many have under 20% of the points, under 40%, and so on. The fifth has the rest. */ bands: [number, number, number, number, number] };
/** One of 1 to 100, numbered in rows from the north-west corner. */
type Square = number;
type Standings = { race: RaceId, phase: RacePhase,
  /** Null until the race is over. */ seed: number | null,
  /** Winners from the best, then those still hunting, then the rest, each from the furthest on. */ standings: Array<Placing> };
/** One step. Right adds 1 to x, and Up adds 1 to y. */
type Step = "down" | "right" | "up" | "left";
type StudentName = { name: string, player: string };
type StudentRow = { name: string, player: string, sections: Array<string>,
  /** The exercise or game that they are in, `lobby`, or `reconnecting`. */ doing: string,
  /** Null until they start an exercise. */ score: number | null, idle_seconds: number,
  /** The question, perhaps empty, while their hand is up. */ hand: string | null, hand_seconds: number | null, stuck: boolean };
type SubmissionDetail = { summary: SubmissionSummary,
  /** Null until it has been checked. */ report: CheckReport | null, files: Array<SourceFile> };
/** A program that was handed in. It never repeats. */
type SubmissionId = number;
/** How far a program that was handed in has come. */
type SubmissionStatus = "waiting" | "marked" | "needs_a_person" | "did_not_build" | "our_fault";
type SubmissionSummary = { submission: SubmissionId, lab: string, exercise: string, player: string, name: string, arrived: string, status: SubmissionStatus,
  /** Its place in the queue from 1, or 0 while it is being checked. Null if it is in none. */ place: number | null,
  /** Null if it has no mark. Both are null if its lab is not being served. */ score: number | null, points: number | null,
  /** Whether it is the one that counts. */ is_best: boolean, spends_attempt: boolean };
/** The positions that the robot has left, as pairs of x and y, in no order. */
type Trail = Array<[number, number]>;
/** One line of a replay's transcript. */
type TranscriptLine = {
  /** 0 for the start, and then 1 for the first line typed. */ line: number,
  /** Milliseconds since the session started. */ ms: number,
  /** The line typed. Null for the start, and for an ending from outside. */ input: string | null,
  /** What the player was sent. */ output: string,
  /** For a Wumpus move or shot. */ verdict: Verdict | null,
  /** The verdict in words: the danger, its clue, its chance and the better move. */ explanation: string | null };
/** Which room is the player in after these Wumpus commands, at which move, and how long is the undo list? No command meets a hazard. */
type UndoQuestion = {
  /** The player's room at move 1. */ start: Room,
  /** The lines typed, such as `m 5`, `u` and `r 1 2 4 12 6 10 -1`. */ commands: Array<string> };
/** A command or an answer that lacks numbers. */
type UnfinishedCommand = {
  /** What was typed of it so far, in lower case. */ typed: string,
  /** In `wumpus`: `room`, `shot_length`, `shot_rooms` or `board`. In `navigate`: `orientation`, `direction` or `squares`. In a quiz: `coordinate`, `ending`, `move` or `length`. */ what: string,
  /** How many more numbers, for `shot_rooms` and `board`. */ count?: number };
/** What a move or a shot was worth, given what the player could know. */
type Verdict = "safe" | "forced_guess" | "needless_risk";
/** The rooms that the player has stood in. A hazard may have moved since it was sensed. */
type Visits = Array<{ room: Room,
  /** True for a hazard that has moved since, so that neither its sign nor the lack of it holds. */ outdated: Senses, stench: boolean, draft: boolean, bats: boolean }>;
/** How a walk stands. */
type WalkEnding = "walking" | "origin" | "boundary";
/** Something that happened in `walk`. */
type WalkEvent =
  | { type: "stepped", direction: Step, x: number, y: number }
  | { type: "back_at_origin" }
  | { type: "hit_boundary" }
  | { type: "trail", trail: Trail, x: number, y: number }
  | { type: "restored", x: number, y: number };
/** One state in the undo history of `walk`. */
type WalkNode = { /** The starting state is 1. */ move: number, x: number, y: number };
/** Where is the robot after these steps from the origin, and has its walk ended? */
type WalkQuestion = { steps: Array<Step> };
/** The state of `walk`. */
type WalkView = {
  /** The number of the next step, from 1. */ move: number, trail: Trail, x: number, y: number };
/** One connection. */
type WhoRow = { player: string, role: Role,
  /** Their real name. Only staff get a student's. */ name?: string, game: Game | null, move: number | null, idle_seconds: number,
  /** Whether you could `/watch` them just now. */ may_watch: boolean };
/** When one exercise is open for one section. */
type WindowRow = { exercise: string,
  /** Null for everyone whose section has no row. */ section: string | null,
  /** Like `2030-09-14 10:00 CDT`. Null is no limit. */ opens: string | null, closes: string | null,
  /** The offsets from UTC at those times, like `-05:00`. */ offset: string,
  /** Where each time comes from: `file`, or a command and when it was given. */ opens_from: string, closes_from: string, open: boolean };
/** Where everything in the cave is. */
type WumpusBoard = { player: Room, wumpus: Room, bats: [Room, Room], pits: [Room, Room],
  /** Where the arrow lies. Null while the player holds it. */ arrow: Room | null };
/** Something that happened in `wumpus`. */
type WumpusEvent =
  | { type: "moved", room: Room }
  | { type: "fell" }
  | { type: "eaten" }
  | { type: "wumpus_slipped", from: Room }
  | { type: "flown", from: Room, to: Room }
  | { type: "arrow_found" }
  | { type: "arrow_flew", room: Room, ricochet: boolean }
  | { type: "wumpus_slain" }
  | { type: "shot_self" }
  | { type: "missed" }
  | { type: "no_arrow" }
  | { type: "out_of_turns" }
  | { type: "board" } & WumpusBoard
  | { type: "board_set" }
  | { type: "hint", command: string | null, advice: Advice | null }
  | { type: "map" }
  | { type: "directions" };
/** Where everything is, and where the player could have thought it was. */
type WumpusHidden = { possible: PossibleRooms, player: Room, wumpus: Room, bats: [Room, Room], pits: [Room, Room],
  /** Where the arrow lies. Null while the player holds it. */ arrow: Room | null };
/** One state in the undo history of `wumpus`. */
type WumpusNode = {
  /** The starting state is 1. */ move: number,
  /** The player's room. */ room: Room,
  /** The whole node. Only a replay that shows the hidden pieces has it. */ board?: WumpusBoard };
/** What the player of `wumpus` may know. */
type WumpusView = {
  /** The number of the next turn, from 1. */ move: number, room: Room,
  /** The adjacent rooms, lowest first. */ exits: [Room, Room, Room], senses: Senses, has_arrow: boolean,
  /** Where the arrow lies. Null while the player holds it. */ arrow: Room | null, visited: Visits };
