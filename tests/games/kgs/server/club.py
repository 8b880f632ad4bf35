"""A server core with its clients, joined by the codec alone, on a clock that the test moves."""

from wirebook.games.kgs import go
from wirebook.games.kgs.client.state import ClientState
from wirebook.games.kgs.server import Core, Limits, Store
from wirebook.protocols import kgs
from wirebook.protocols.kgs import Gametype, client, server

START = 1_700_000_000.0
PASSWORD = 0x1234_5678_9ABC_DEF0
NINE = go.make_rules(9)
BYO_YOMI = go.make_rules(9, timesys=kgs.Timesys.BYO_YOMI, time=60, interval=10, count=3)
MAIN = 1


class Club:
    def __init__(self, folder=None, now=START, **limits):
        self.folder, self.limits, self.now = folder, Limits(**limits), now
        self.store = Store(folder)
        self.core = Core(self.store, self.now, self.limits)
        self.visitors = {}

    @property
    def world(self):
        return self.core.world

    def crash(self):
        """Start again from what was committed, with no goodbyes."""
        for visitor in self.visitors.values():
            visitor.closed = True
        self.visitors = {}
        if self.folder:
            self.store.close()
            self.store = Store(self.folder)
        self.store.accounts._people.clear()  # a store in memory cannot be opened again
        self.core = Core(self.store, self.now, self.limits)

    def deliver(self):
        replies = []
        for sessions, packet in self.core.flush():
            for visitor in filter(None, map(self.visitors.get, sessions)):
                if packet is None:
                    visitor.closed = True
                    del self.visitors[visitor.session]
                else:
                    replies += [(visitor, reply) for reply in visitor.hear(kgs.server.decode(packet.frame))]
        for visitor, reply in replies:
            visitor.send(reply)

    def wait(self, seconds):
        end = self.now + seconds
        while self.now < end:
            self.now = max(self.now, min(self.core.wake_at, end))
            self.core.tick(self.now)
            self.deliver()

    def connect(self, address="192.0.2.1"):
        visitor = Visitor(self, self.core.connect(address, self.now))
        self.visitors[visitor.session] = visitor
        self.deliver()
        return visitor

    def login(self, name, password=0, guest=None, ours=True, address="192.0.2.1"):
        visitor = self.connect(address)
        guest = not password if guest is None else guest
        clientver = b"wirebook test" if ours else b"kgsueme"
        visitor.send(client.Login(name=name, password=password, guest=guest, clientver=clientver))
        return visitor

    def guest(self, name, **options):
        visitor = self.login(name, **options)
        assert visitor.state.logged_in, visitor.heard
        visitor.join_room(MAIN)
        return visitor

    def member(self, name, **options):
        visitor = self.guest(name, **options)
        visitor.send(client.UpdateUserinfo(setpass=True, password=PASSWORD))
        return visitor

    def admin(self, name="root"):
        self.member(name).drop()
        self.store.accounts.set_admin(self.store.accounts.find(name), True)
        return self.guest(name, password=PASSWORD)

    def resume(self, visitor):
        return self.guest(visitor.name, password=visitor.state.token)

    def start(self, black, white, rules=NINE, gametype=Gametype.FREE, room=MAIN):
        """White offers a game and Black takes it. Gives its channel."""
        channel = white.offer(rules, gametype, room)
        black.join(channel)
        for player in (black, white):
            player.challenge(channel, black, white, rules, gametype)
        assert black.game(channel).loaded, black.heard[-3:]
        return channel


class Visitor:
    """Each action gives the messages that reached this visitor because of it."""

    def __init__(self, club, session):
        self.club, self.session = club, session
        self.state, self.heard = ClientState(), []
        self.closed, self.answers, self.unsent = False, True, []

    @property
    def name(self):
        return self.state.name

    def hear(self, message):
        self.heard.append(message)
        replies = self.state.receive(message, self.club.now)
        if self.answers:
            return replies
        self.unsent += replies
        return []

    def send(self, message):
        club, before = self.club, len(self.heard)
        job = club.core.receive(self.session, kgs.client.decode(kgs.encode(message)), club.now)
        club.deliver()
        if job:
            club.wait(job.not_before - club.now)
            club.core.finish(self.session, job, job.work(), club.now)
            club.deliver()
        return self.heard[before:]

    def drop(self):
        self.club.core.disconnect(self.session, self.club.now)
        self.club.deliver()

    def take(self):
        heard, self.heard = self.heard, []
        return heard

    def last(self, kind):
        return of(kind, self.heard)[-1]

    def game(self, channel):
        return self.state.games[channel]

    def game_id(self, channel):
        return int(self.game(channel).tree.nodes[0].find(kgs.tree_record.GameId)[0].text)

    def comments(self, channel):
        return "".join(node.comment for node in self.game(channel).tree.nodes)

    def join_room(self, channel):
        return self.send(client.JoinRoom(channel=channel, user=self.state.user))

    def make_room(self, name, private=False):
        answer = self.send(client.NewRoom(name=name, flags=kgs.RoomFlag(kgs.RoomFlag.PRIVATE * private)))
        return of(server.JoinRoom, answer)[0].channel

    def join(self, channel):
        return self.send(client.JoinGame(channel=channel, user=self.state.user))

    def leave(self, channel):
        return self.send(client.PartGame(channel=channel, name=self.name))

    def offer(self, rules=NINE, gametype=Gametype.FREE, room=MAIN, **more):
        answer = self.send(client.NewGame(channel=room, gametype=gametype, rules=rules, **more))
        assert isinstance(answer[-1], server.NewGame), answer
        return answer[-1].channel

    def challenge(self, channel, black, white, rules=NINE, gametype=Gametype.FREE):
        players = {"black": kgs.User(name=black.name), "white": kgs.User(name=white.name)}
        return self.send(client.Challenge(channel=channel, gametype=gametype, rules=rules, **players))

    def move(self, channel, point):
        return self.send(client.GameMove(channel=channel, x=point[0], y=point[1]))

    def say(self, channel, text):
        return self.send(client.MsgGame(channel=channel, message=text))

    def edit(self, channel, *records):
        return self.send(client.UpdTree(channel=channel, tree=list(records)))

    def resign(self, channel):
        return self.send(client.ResignGame(channel=channel, player=self.game(channel).colour))

    def agree(self, channel):
        return self.send(client.GameDone(channel=channel, id=self.game(channel).done.id & 0x7FFFFFFF))

    def command(self, text):
        return self.send(client.MsgChat(name=self.name, name2="kgsd", message=text))[-1].message


def play(channel, black, white, *points):
    for point in points:
        mover = (black, white)[black.game(channel).position.turn]
        assert not refusal(mover.move(channel, point))


def of(kind, messages):
    return [message for message in messages if isinstance(message, kind)]


def kinds(messages):
    return [type(message) for message in messages]


def refusal(messages):
    return " ".join(message.message for message in of(server.MsgChat, messages) if message.name == "kgsd")


def times(visitor):
    clocks = visitor.last(server.SetGametime)
    return clocks.black_time, clocks.white_time


def claim(visitor, channel):
    return refusal(visitor.send(client.ClaimWin(channel=channel, player=kgs.Colour.NONE)))
