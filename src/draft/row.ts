import type { Naming } from "../views/tree/leaves";

/** One place of the demonstration's home, with what the runs show about it. */
export interface Row extends Naming {
  /** A `store` is a hidden file of the user's records, such as bookmarks. A `file` row is about a file as a whole. */
  area: "document" | "store" | "settings" | "file";
  /** What the demonstration left there, or else what it took away. */
  value: string;
  /** `new` is inside a record or a file that the seed lacks. */
  change: "none" | "changed" | "new";
  /** A right run holds something else there, and not because it left the task undone. */
  differsInRightRun?: boolean;
  /** Runs without the task disagree about it. */
  differsInIdleRuns?: boolean;
  /** A run without the task made the same change. */
  isMadeByIdleRun?: boolean;
  /** What only priors go by. */
  shows: {
    isCalibrated?: boolean;
    hasIdles?: boolean;
    isHidden?: boolean;
    /** It has no view. */
    isOpaque?: boolean;
    /** In an uncalibrated draft, a hidden file of records that has a field for a timer's last firing. */
    notesTimer?: boolean;
    /** A new file whose name is another's with a date or the like. */
    isCompanion?: boolean;
    /** A new record's own id, which nothing in the seed had, or an edited one's in a file that counts its ids. */
    isFreshId?: boolean;
    /** Some piece of it is the time of the demonstration, or looks like a new random id. */
    looksGenerated?: boolean;
    echoesDocument?: boolean;
    /** It looks like a hash that the seed does not hold, or like one that no idle run shows to last. */
    isDigest?: boolean;
    /** A list, a serialized value, a class or what is named as a count, beside an edited document. Or a new key that is empty or the system's. */
    isObscure?: boolean;
    /** The application writes many keys of its own into this file of settings. */
    fileIsBusy?: boolean;
    /** dconf stores a preference at once, and a right run that was still open lacked this key. */
    comesOnClosing?: boolean;
    /** The seed lacks the file, and the application wrote it without the task. */
    isMadeOnStarting?: boolean;
    /** A time of modification in this file changed with the save. */
    fileIsStamped?: boolean;
    /** Something that is named as view state changed in this file without the task. */
    fileKeepsView?: boolean;
    /** This field changed in some record without the task. */
    fieldMoves?: boolean;
    /** It is a member of a list to which a run without the task added too. */
    growsOnSaving?: boolean;
  };
}
