import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import java.util.Scanner;

/**
 * Hunt the Wumpus with undo, as a student might write it. With any argument it makes a new Scanner
 * for each line, which works at a terminal but loses input that is typed ahead.
 */
public class Wumpus {
    static final int[][] CAVE = {
        {}, {2, 5, 8}, {1, 3, 10}, {2, 4, 12}, {3, 5, 14}, {1, 4, 6}, {5, 7, 15}, {6, 8, 17},
        {1, 7, 9}, {8, 10, 18}, {2, 9, 11}, {10, 12, 19}, {3, 11, 13}, {12, 14, 20}, {4, 13, 15},
        {6, 14, 16}, {15, 17, 20}, {7, 16, 18}, {9, 17, 19}, {11, 18, 20}, {13, 16, 19}
    };
    static final int PLAYER = 0, WUMPUS = 1, BATS1 = 2, BATS2 = 3, PIT1 = 4, PIT2 = 5, ARROW = 6;
    static final Random DICE = new Random();

    static Scanner in = new Scanner(System.in);
    static boolean makesScanners;
    static int[] at;

    static void ask(String question) {
        System.out.print(question);
        if (makesScanners) in = new Scanner(System.in);
    }

    static boolean adjacent(int from, int to) {
        return CAVE[from][0] == to || CAVE[from][1] == to || CAVE[from][2] == to;
    }

    static boolean near(int piece) {
        return adjacent(at[PLAYER], at[piece]);
    }

    static void finish(String words) {
        System.out.println(words);
        System.exit(0);
    }

    static void enter(int room) {
        at[PLAYER] = room;
        if (room == at[PIT1] || room == at[PIT2]) finish("You fall into a pit.");
        if (room == at[WUMPUS] && room % 2 == 0) finish("The Wumpus eats you.");
        if (room == at[WUMPUS]) at[WUMPUS] = CAVE[room][0];
        if (room == at[ARROW]) at[ARROW] = -1;
        if (room == at[BATS1] || room == at[BATS2]) {
            int roost = room;
            while (roost == at[BATS1] || roost == at[BATS2]) roost = DICE.nextInt(20) + 1;
            at[room == at[BATS1] ? BATS1 : BATS2] = roost;
            int landing = DICE.nextInt(20) + 1;
            System.out.println("Bats take you to room " + landing);
            enter(landing);
        }
    }

    static void shoot() {
        ask("How many rooms, and which? ");
        int room = at[PLAYER];
        for (int left = in.nextInt(); left > 0; left--) {
            int target = in.nextInt();
            room = adjacent(room, target) ? target : CAVE[room][0];
            if (room == at[WUMPUS]) finish("You win!");
            if (room == at[PLAYER]) finish("You shot yourself.");
        }
        at[ARROW] = room;
        at[WUMPUS] = CAVE[at[WUMPUS]][0];
    }

    public static void main(String[] arguments) {
        makesScanners = arguments.length > 0;
        Deque<int[]> history = new ArrayDeque<>();
        history.push(new int[] {13, 14, 4, 7, 16, 18, -1});
        while (true) {
            at = history.peek().clone();
            System.out.println("You are in room " + at[PLAYER] + ".");
            if (near(WUMPUS)) System.out.println("You smell a stench.");
            if (near(PIT1) || near(PIT2)) System.out.println("You feel a draft.");
            if (near(BATS1) || near(BATS2)) System.out.println("You hear rustling of bat wings.");
            ask(history.size() + ". Enter your move (or 'D' for directions): ");
            String command = in.next().toUpperCase();
            if (command.equals("X")) {
                return;
            } else if (command.equals("M")) {
                int room = in.nextInt();
                if (!adjacent(at[PLAYER], room)) continue;
                enter(room);
                history.push(at);
            } else if (command.equals("S") && at[ARROW] == -1) {
                shoot();
                history.push(at);
            } else if (command.equals("R")) {
                ask("Rooms for player, wumpus, bats1, bats2, pit1, pit2, and arrow: ");
                for (int piece = PLAYER; piece <= ARROW; piece++) at[piece] = in.nextInt();
                history.pop();
                history.push(at);
            } else if (command.equals("C")) {
                System.out.println("Player Wumpus Bats1 Bats2 Pit1 Pit2 Arrow");
                System.out.println(java.util.Arrays.toString(at));
            } else if (command.equals("U") && history.size() > 1) {
                history.pop();
            } else if (command.equals("U")) {
                System.err.println("Sorry, you can't undo past the beginning of the game.");
            }
        }
    }
}
