/** Both are full paths, with no `..` in them. */
export const isWithin = (file: string, folder: string) =>
  file === folder || file.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
