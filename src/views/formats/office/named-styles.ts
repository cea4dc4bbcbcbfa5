// LibreOffice writes its own styles into a file as it saves, or as soon as one is tried. They are nobody's work.

/** Paragraph styles, by their names without spaces. */
export const ADDED_BY_WRITER =
  /^(?:Heading|Caption|Index|List|TextBody|Header|Footer|HeaderAndFooter|Table(?:Contents|Heading)?|FrameContents|(?:Foot|End)note(?:Text)?|Standard|Normal)$/i;

export const BUILT_IN_CELL_STYLE =
  /^(?:Default|Normal|Heading ?[0-9]*|Text|Note|Footnote|Hyperlink|Status|Good|Neutral|Bad|Warning|Error|Accent ?[0-9]*|Result ?2?|Pivot Table .*|Excel[ _]Built-?[iI]n.*|ConditionalStyle_[0-9]+)(?: [0-9]+)?$/;

export const BUILT_IN_CHARACTER_STYLE =
  /^(?:Emphasis|Strong Emphasis|(?:Visited )?Internet link|(?:Foot|End)note (?:Symbol|anchor|Characters)|(?:Numbering|Bullet) Symbols|Index Link|Line numbering|Source Text|Teletype|Citation|Default Paragraph Font|ListLabel [0-9]+|WW.*|.* Char)$/i;
