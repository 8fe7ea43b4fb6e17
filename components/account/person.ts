export interface Person {
  id: string;
  name: string | null;
  email: string | null;
}

export const personName = ({ name, email }: Person) => name ?? email ?? "Someone with no name yet";

/** The address, unless it already stands in for the name. */
export const addressOf = ({ name, email }: Person) => (name === null ? null : email);
