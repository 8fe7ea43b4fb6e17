export { placeInQueue, placesInQueue } from "./places";
export { checkQuota, getQuota } from "./quota";
