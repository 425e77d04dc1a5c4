package dev.heartwood.source;

/**
 * Where in a source something is. {@code file} is empty unless the source is a folder, {@code number} is 0 for a whole
 * file, and {@code item} is 0 unless the line may hold several.
 */
public record Line(String file, long number, long item) {
    static Line at(long number) {
        return new Line("", number, 0);
    }

    Line item(long position) {
        return new Line(file, number, position);
    }

    @Override
    public String toString() {
        return number == 0
                ? file
                : (file.isEmpty() ? "" : file + ", ") + "line " + number + (item == 0 ? "" : ", item " + item);
    }
}
