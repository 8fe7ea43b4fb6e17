export const ROLE_WORDS = {
  owner: "An owner submits, and also invites and removes members and can revoke anyone’s token.",
  member: "A member submits, publishes, reads the lab’s logs and holds tokens of their own.",
};
