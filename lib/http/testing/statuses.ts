// Each is the status for a visitor, an outsider, a member, a token, an owner and a maintainer.
export const ANYONE = [200, 200, 200, 200, 200, 200];
export const NOBODY = [404, 404, 404, 404, 404, 404];
export const LAB_ONLY = [404, 404, 200, 200, 200, 200];
export const SIGNED_IN_LAB = [401, 404, 200, 200, 200, 200];
export const LAB_OR_MAINTAINER = [401, 403, 200, 200, 200, 200];

/** For an act in the lab's name, which a maintainer may not do for it. */
export const members = (status = 200) => [401, 403, status, status, status, 403];

export const owners = (status = 200) => [401, 404, 403, 403, status, status];
export const maintainers = (status = 200) => [401, 403, 403, 403, 403, status];

// A seventh is a runner's, with its signature. Without one it must get what a visitor does.
export const onlyRunner = (status = 200) => [401, 401, 401, 401, 401, 401, status];
