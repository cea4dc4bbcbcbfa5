// What a value is, by its shape alone.

const RANDOM_ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{16,}\b/i;

export const holdsRandomId = (value: string): boolean => RANDOM_ID.test(value);

export const isFormula = (value: string): boolean => /^(?:\w+:)?=\S/.test(value);
