"""An open offer, and the haggling between its owner and each who joins it."""

from typing import NamedTuple

from wirebook import replace
from wirebook.protocols import kgs

from .people import NOBODY, Person, Session
from .room import Room
from .table import PRIVATE, Table


class Terms(NamedTuple):
    black: Person
    white: Person
    gametype: kgs.Gametype
    rules: kgs.Rules


class Offer(Table):
    def __init__(
        self,
        room: Room,
        owner: Session,
        gametype: kgs.Gametype,
        rules: kgs.Rules,
        notes: str,
        is_global: bool,
    ) -> None:
        super().__init__(room, room.world.new_channel())
        self.owner, self.gametype, self.rules, self.notes = owner, gametype, rules, notes
        self.is_global = is_global and not room.private
        self.proposals: dict[tuple[Session, Session], Terms] = {}  # by who made it, and to whom
        room.show_table(self, at_once_to=owner)
        if self.is_global:
            self.world.broadcast(
                self.world.online.values(), kgs.server.AddGlobalChallenges(games=[self.listing()])
            )

    @property
    def kind(self) -> int:
        return self.gametype & ~PRIVATE

    def line(self) -> kgs.Game:
        return kgs.Game(
            channel=self.channel,
            type=self.gametype,
            black=NOBODY,
            white=NOBODY,
            owner=self.owner.person.user,
            size=self.rules.size,
            handicap=-1,
            komi=self.rules.komi,
            moves=0,
            flags=kgs.GameFlag(0),
            observers=len(self.members),
            saved=False,
            notes=self.notes,
        )

    def listing(self) -> kgs.RoomGame:
        return kgs.RoomGame(channel=self.room.channel, game=self.line())

    def run_by(self, person: Person) -> bool:
        return person is self.owner.person

    def move_to(self, room: Room) -> None:
        self.close()

    def preview(self) -> kgs.server.Challenge:
        """The terms between nobody, since an offer's line has no room for the handicap or the clock."""
        return kgs.server.Challenge(
            channel=self.channel,
            black=NOBODY,
            white=NOBODY,
            gametype=self.gametype,
            cid=0,
            rules=self.rules,
            notes=self.notes,
        )

    def _welcome(self, session: Session) -> None:
        if session is self.owner:
            return
        self.show_line(session)
        black, white = session.person, self.owner.person
        leads = self.kind in (kgs.Gametype.TEACHING, kgs.Gametype.SIMUL)
        if not leads and 0 < white.user.rank < black.user.rank:
            black, white = white, black
        self.show_terms(session, Terms(black, white, self.gametype, self.rules))

    def show_terms(self, session: Session, terms: Terms, cid: int = 0) -> None:
        challenge = replace(
            self.preview(),
            black=terms.black.user,
            white=terms.white.user,
            gametype=terms.gametype,
            cid=cid,
            rules=terms.rules,
        )
        self.world.send(session, challenge)

    def leave(self, session: Session) -> None:
        if session is self.owner:
            self.close()
        else:
            super().leave(session)
            self.proposals = {pair: terms for pair, terms in self.proposals.items() if session not in pair}

    def close(self) -> None:
        self.unlist()
        super().close()

    def become(self, match: Table) -> None:
        """The match that has taken over the channel gets the members too."""
        match.members = self.members
        for member in self.members:
            member.places[member.places.index(self)] = match

    def unlist(self) -> None:
        if self.is_global:
            gone = kgs.server.DelGlobalChallenge(channel=self.channel, game=self.channel)
            self.world.broadcast(self.world.online.values(), gone)
