// Files imported `with { type: "text" }` are embedded in the executable as strings.
declare module "*.py" {
  const text: string;
  export default text;
}
declare module "*.sh" {
  const text: string;
  export default text;
}
