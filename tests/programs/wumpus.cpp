// Hunt the Wumpus with undo, as a student might write it: cin >> char, pits before bats, a
// has-arrow flag, a seed from the clock, and no thought for the end of the input.
// Compiled with -DBUG, its undo forgets the Wumpus.
#include <cctype>
#include <cstdlib>
#include <ctime>
#include <iomanip>
#include <iostream>
using namespace std;

const int CAVE[21][3] = {
    {0, 0, 0},    {2, 5, 8},   {1, 3, 10},  {2, 4, 12},   {3, 5, 14},   {1, 4, 6},   {5, 7, 15},
    {6, 8, 17},   {1, 7, 9},   {8, 10, 18}, {2, 9, 11},   {10, 12, 19}, {3, 11, 13}, {12, 14, 20},
    {4, 13, 15},  {6, 14, 16}, {15, 17, 20}, {7, 16, 18}, {9, 17, 19},  {11, 18, 20}, {13, 16, 19}};

struct Game {
    int move, player, wumpus, pit1, pit2, bats1, bats2, arrow;
    bool hasArrow;
};

struct Node {
    Game game;
    Node *next;
};

bool adjacent(int from, int to) {
    return CAVE[from][0] == to || CAVE[from][1] == to || CAVE[from][2] == to;
}

int roomBesides(int a, int b, int c) {
    int room;
    do {
        room = rand() % 20 + 1;
    } while (room == a || room == b || room == c);
    return room;
}

void finish(const char *words) {
    cout << words << "\n\nExiting Program ...\n";
    exit(0);
}

void enter(Game &game, int room) {
    game.player = room;
    if (room == game.pit1 || room == game.pit2) finish("You fall into a pit.");
    if (room == game.wumpus) {
        if (room % 2 == 0) finish("The Wumpus eats you.");
        cout << "Something slithers away.\n";
        game.wumpus = CAVE[room][0];
    }
    if (room == game.bats1 || room == game.bats2) {
        int landing = roomBesides(room, 0, 0);
        cout << "Bats carry you to room " << landing << ".\n";
        int &colony = room == game.bats1 ? game.bats1 : game.bats2;
        colony = roomBesides(game.bats1, game.bats2, landing);
        enter(game, landing);
    } else if (room == game.arrow) {
        game.arrow = -1;
        game.hasArrow = true;
    }
}

void shoot(Game &game) {
    if (!game.hasArrow) {
        cout << "You have no arrow.\n";
        return;
    }
    cout << "Enter the number of rooms (1..3), followed by the rooms: ";
    int count, room = game.player;
    cin >> count;
    for (int i = 0; i < count; i++) {
        int target;
        cin >> target;
        room = adjacent(room, target) ? target : CAVE[room][0];
        if (room == game.wumpus) finish("You win!");
        if (room == game.player) finish("You shot yourself.");
    }
    game.arrow = room;
    game.hasArrow = false;
    game.wumpus = CAVE[game.wumpus][0];
}

int main() {
    srand(time(nullptr));
    Game game = {1, 13, 14, 16, 18, 4, 7, -1, true};
    Node *head = new Node{game, nullptr};
    while (true) {
        cout << "You are in room " << game.player << ". ";
        for (int room : CAVE[game.player]) {
            if (room == game.pit1 || room == game.pit2) cout << "You feel a draft. ";
            if (room == game.wumpus) cout << "You smell a stench. ";
            if (room == game.bats1 || room == game.bats2) cout << "You hear rustling of bat wings. ";
        }
        cout << "\n\n" << game.move << ". Enter your move (or 'D' for directions): ";
        char letter = ' ';
        cin >> letter;
        letter = toupper(letter);

        bool isTurn = false;
        if (letter == 'X') {
            finish("");
        } else if (letter == 'M') {
            int room;
            cin >> room;
            isTurn = adjacent(game.player, room);
            if (isTurn) enter(game, room);
            else cout << "Invalid move. Please retry.\n";
        } else if (letter == 'S') {
            shoot(game);
            isTurn = true;
        } else if (letter == 'R') {
            cout << "Enter the rooms for player, wumpus, pit1, pit2, bats1, bats2, and arrow: ";
            cin >> game.player >> game.wumpus >> game.pit1 >> game.pit2;
            cin >> game.bats1 >> game.bats2 >> game.arrow;
            game.hasArrow = game.arrow == -1;
            head->game = game;
        } else if (letter == 'C') {
            cout << "Player Wumpus Pit1 Pit2 Bats1 Bats2 Arrow\n";
            for (int room : {game.player, game.wumpus, game.pit1, game.pit2, game.bats1, game.bats2,
                             game.arrow})
                cout << setw(6) << room;
            cout << "\n\n";
        } else if (letter == 'U' && head->next == nullptr) {
            cout << "Sorry, you can't undo past the beginning of the game.  Please retry.\n";
        } else if (letter == 'U') {
            Node *old = head;
            head = head->next;
            game = head->game;
#ifdef BUG
            game.wumpus = old->game.wumpus;
#endif
            delete old;
        }
        if (isTurn) {
            game.move++;
            head = new Node{game, head};
        }
    }
}
