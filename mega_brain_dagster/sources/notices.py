"""What a recorder or a chat program adds to a conversation, in English and Portuguese. It is nobody's words."""

import re

_RECORDS = ("transcription", "recording", "transcrição", "gravação")
_MEETINGS = ("meeting", "call", "conversation", "chat", "reunião", "chamada", "conversa")
_LAST_WORDS = _RECORDS + _MEETINGS
_RECORD = rf"(?:the |a )?(?:live )?(?:{'|'.join(_RECORDS)})"
_MEETING = rf"(?:the|[nd]a) (?:{'|'.join(_MEETINGS)})"
_BY_SOMEONE = re.compile(
    rf"([^:.?!]{{1,60}}?) (?:has )?"
    rf"(?:(?:started|stopped|paused|resumed|iniciou|começou|parou|interrompeu|encerrou) {_RECORD}"
    rf"|(?:joined|left|entrou|saiu) {_MEETING})\.?"
)
_QUESTIONS_TITLE = (
    r"(?:q ?& ?a|questions?[- ](?:and|&)[- ]answers?|(?:sessão de )?perguntas e respostas)(?: session)?:?"
)
_NOTICE = re.compile(
    rf"{_QUESTIONS_TITLE}|"
    r"(?:a |the )?(?:transcription|transcript|recording|meeting|transcrição|gravação|reunião)(?: has| was| foi)? "
    r"(?:ended|started|stopped|encerrada|iniciada|finalizada|terminou)"
    r"(?: (?:after|at|após|depois de|em|às) [\d:]++)?\W{0,4}"
    r"|(?:this|esta|essa) (?:\w+ )?transcri\w+ (?:\w+ )?(?:was|is|has been|foi) "
    r"(?:computer|auto\w*|ai|machine|generated|gerada|(?:created|produced|criada|feita) auto\w+)\b.{0,200}"
    r"|(?:o )?(?:ai-generated content may be|conteúdo gerado por ia pode (?:estar|ser)) \w+\.?"
    r"|(?:transcribed|transcrito) (?:by|with|por|com) \S++"
    r"|(?:transcript|transcrição) (?:saved|generated|exported|created|salva|gerada|exportada) "
    r"(?:using|with|by|via|com|por) .{1,150}"
    r"|\W*+(?:chat messages|mensagens do chat)\W*+"
    r"|(?-i:[A-ZÇÃ ]{4,20})(?::| -) .{0,300}\b(?-i:WATCH|ASSISTIR)(?:: \S++)?"
    r"|(?-i:ACTION ITEM|BOOKMARK|HIGHLIGHT|SCREEN SHARING|ITEM DE AÇÃO): .{0,300}",
    re.IGNORECASE,
)
_MEDIA = r"(?:media|image|video|audio|sticker|gif|document|contact card|mídia|imagem|vídeo|áudio|figurinha|documento)"
_PLACEHOLDER = re.compile(
    rf"<?(?:arquivo de )?{_MEDIA} (?:omitted|ocult[oa]|ocultad[oa]|omitid[oa])>?|<(?:attached|anexado): [^<>]*+>"
    r"|[^<>]{1,100}\.\w{2,4} \((?:file attached|arquivo anexado)\)|null"
    r"|(?:this message was deleted|you deleted this message"
    r"|(?:es[st]a )?mensagem (?:foi )?apagada|você apagou es[st]a mensagem)\.?"
    r"|(?:missed (?:voice|video) call|(?:chamada|ligação) de (?:voz|vídeo) perdida)\b.{0,40}"
    r"|(?:reacted to|reagiu a) [\"“].*[\"”] (?:with|com) \S{1,12}|<[^<>]{1,40}>"
    r"|(?:replying to|respondendo a|em resposta a) [\"“].*[\"”]:?",
    re.IGNORECASE,
)
_NOTES_TITLE = re.compile(
    r"(?:(?:meeting|ai|call) )?(?:summary|notes|action items|next steps|key (?:points|takeaways)|highlights):?"
    r"|(?:timestamps|chapters|capítulos):?"
    rf"|{_QUESTIONS_TITLE}"
    r"|(?:resumo|notas|anotações|itens de ação|próxim[oa]s (?:passos|etapas)|pontos principais)(?: da reunião)?:?",
    re.IGNORECASE,
)
_EDITED = re.compile(r"\u200e?<[^<>]{0,20}(?:edited|editada)>$")
_LONGEST = 400


def is_notice(line: str, speakers: set[str]) -> bool:
    """Return whether a whole line of a transcript is the recorder's own."""
    if len(line) > _LONGEST:
        return False
    line = line.strip()
    if line.removesuffix(".").endswith(_LAST_WORDS) and (by_someone := _BY_SOMEONE.fullmatch(line)):
        return by_someone[1] in speakers or (" " in by_someone[1] and by_someone[1].istitle() and line[-1] != ".")
    return bool(_NOTICE.fullmatch(line))


def opens_notes(line: str) -> bool:
    """Return whether a line is the title of a new part of a transcript, or of the notes beside it."""
    return line[:1].isupper() and bool(_NOTES_TITLE.fullmatch(line))


def opens_questions(line: str) -> bool:
    """Return whether a line is the title of the part in which the audience asks."""
    return bool(re.fullmatch(_QUESTIONS_TITLE, line, re.IGNORECASE))


def without_placeholder(message: str) -> str:
    """Return a chat message without what stands for a file, a call or an edit. On iOS a direction mark opens these."""
    if message.startswith("\u200e") or (len(message) < _LONGEST and _PLACEHOLDER.fullmatch(message.strip())):
        return ""
    return _EDITED.sub("", message) if message.endswith(">") else message
