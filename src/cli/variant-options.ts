import { InvalidArgumentError, Option } from "@commander-js/extra-typings";

/** Each is a folder of files, or an episode. */
const MOST_VARIANTS = 100_000;

export function variantOption() {
  return new Option("--variant <number>", "which variant of a family (default: 0, the demonstration)").argParser(
    (text) => {
      if (/^\d{1,15}$/.test(text)) return Number(text);
      throw new InvalidArgumentError("Expected a whole number from 0.");
    },
  );
}

export function variantsOption(description: string) {
  return new Option("--variants <count>", description).argParser((text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_VARIANTS) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from 1 to ${MOST_VARIANTS}.`);
  });
}
