// The parts of protocol.md that the page uses. Only the type checker reads this file.

interface Senses { stench: boolean; draft: boolean; bats: boolean }
interface Marker { square: number; facing: string }
interface Hidden { wumpus: number; bats: number[]; pits: number[]; arrow: number | null }

interface View {
  session?: number;
  game?: string;
  exercise?: string;
  race?: number;
  move?: number;
  awaiting?: { what: string };
  room?: number;
  exits?: number[];
  has_arrow?: boolean;
  visited?: (Senses & { room: number })[];
  listing?: boolean;
  blocked?: number[];
  marker?: Marker | null;
  x?: number;
  y?: number;
  trail?: [number, number][];
  question?: { square?: number; orientation?: string; blocked?: number[]; steps?: string[] } | null;
}

interface State extends View {
  player: string;
  role: string;
  connection: number;
  mode: string;
  prompt: string;
}

interface Frame {
  line: number;
  input: string | null;
  output: string;
  verdict: string | null;
  explanation: string | null;
}

interface Student {
  name: string;
  player: string;
  doing: string;
  score: number | null;
  idle_seconds: number;
  hand: string | null;
  stuck: boolean;
}

interface SessionRow {
  session: number;
  game: string;
  outcome: string | null;
  started: string;
  player: string;
  name: string | null;
  exercise: string | null;
  race: number | null;
}

interface Exercise {
  name: string;
  points: number;
  score: number | null;
  attempts: number;
  attempts_used: number;
  unfinished: boolean;
  status: string;
}

/** The fields of each type of event. */
interface Events {
  named: { code: string };
  logged_in: object;
  logged_out: object;
  goodbye: { reason: string };
  session_ended: { session: number; outcome: string };
  lab: { title: string; exercises: Exercise[] };
  sessions: { sessions: SessionRow[]; more: boolean };
  class_board: { students: Student[]; absent: number; guests: number; points: number };
  replay_opened: { session: number; game: string; player: string; name: string | null; lines: number };
  frame: Frame & { view: View; hidden: Hidden | null };
  transcript: { frames: Frame[] };
  watching: { player: string; view: View | null };
  watched: Events["watching"];
  fell_behind: Events["watching"];
}

/** A reply, or a message that came unasked. */
interface Incoming {
  type: string;
  ok?: boolean;
  code?: string;
  text: string;
  events?: { type: string }[];
  state: State;
}

interface Place { player: string; outcome: string | null; turns: number; needless_risks: number | null }
interface Progress { name: string; status: string; started: number; finished: number }

interface Projection {
  title: string | null;
  online: number;
  enrolled: number;
  present: number;
  exercises: Progress[];
  race: { race: number; phase: string; standings: Place[] } | null;
  join: { url: string; host: string; port: number };
}
