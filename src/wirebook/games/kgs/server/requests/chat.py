"""Private chat, memos and notices."""

from wirebook.protocols.kgs import client, server

from ..people import SERVER_NAME, Person, Session
from ..world import World
from . import commands
from .checks import known_person, speech
from .routing import Refusal, handles, tell


@handles(client.MsgChat)
def chat(world: World, session: Session, chat: client.MsgChat) -> None:
    speaker, text = session.person.name, speech(chat.message)
    if chat.name2.lower() == SERVER_NAME:
        world.send(session, server.MsgChat(name=speaker, name2=SERVER_NAME, message=text))
        tell(world, session, commands.obey(world, session, text))
        return
    listener = known_person(world, chat.name2)
    if listener.session is None:
        raise Refusal(f"{listener.name} is not online")
    _check_same_person(world, session, listener)
    _introduce(world, listener.session, session.person)
    line = server.MsgChat(name=speaker, name2=listener.name, message=text)
    world.broadcast(dict.fromkeys([session, listener.session]), line)


def _check_same_person(world: World, session: Session, listener: Person) -> None:
    """What was meant for a guest who has gone must not reach the next holder of the name unawares."""
    if world.store.accounts.meet(session.person, listener, world.now):
        world.hint([session], "stranger", 0, listener.name)
        raise Refusal(f"{listener.name} is now somebody else. To tell them this, send it again")


def _introduce(world: World, listener: Session, speaker: Person) -> None:
    if not world.store.accounts.meet(listener.person, speaker, world.now):
        return
    if listener.browser:
        world.hint([listener], "stranger", 0, speaker.name)
    else:
        tell(world, listener, f"{speaker.name} is now somebody else: the guest you spoke with has gone.")


@handles(client.SendMemo)
def send_memo(world: World, session: Session, memo: client.SendMemo) -> None:
    accounts, name, cid = world.store.accounts, memo.name, memo.cid
    reader = accounts.find(name)
    if session.person.guest:
        raise Refusal("A guest must register to leave memos", server.MemoRefused(name=name, cid=cid))
    if reader and reader.session:
        raise Refusal(f"{reader.name} is online: use chat", server.MemoUserOnline(name=name, cid=cid))
    if reader is None or reader.guest:
        raise Refusal(f"No account is called {name!r}", server.MemoUnknownUser(name=name, cid=cid))
    if len(accounts.memos(reader)) >= world.limits.memos_per_user:
        raise Refusal(f"{reader.name} has too many memos waiting", server.MemoBoxFull(name=name, cid=cid))
    text = speech(memo.msg)
    _check_same_person(world, session, reader)
    accounts.add_memo(reader, session.person, text, world.now)
    world.send(session, server.MemoSent(name=name, cid=cid))


@handles(client.DeleteMemos)
def delete_memos(world: World, session: Session, _: client.DeleteMemos) -> None:
    world.store.accounts.delete_memos(session.person)


@handles(client.Gnotice)
def give_notice(world: World, session: Session, notice: client.Gnotice) -> None:
    if not session.person.admin:
        raise Refusal("Only an administrator may send a notice")
    world.broadcast(world.online.values(), server.Gnotice(notice=speech(notice.notice)))
