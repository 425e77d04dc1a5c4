package dev.heartwood.embedding;

import dev.heartwood.json.Json;
import dev.heartwood.seal.Secrets;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.VectorUtil;

/**
 * An operator's model, put on the scale that ranking's floors assume. Many models give unrelated texts a cosine of 0.7
 * or more, so the mean vector of some fixed, unrelated texts is taken from every vector.
 */
final class CentredModel implements Model<List<String>> {
    private static final List<String> UNRELATED = List.of("""
            The glacier retreated four metres last summer.
            She tuned the cello before the second movement.
            How long should dough rest before baking?
            The compiler reported a missing semicolon.
            Interest is charged on the unpaid balance.
            A goalkeeper may not handle a back pass.
            Mitochondria have genes of their own.
            I'm so happy to hear about your new flat!
            The treaty was signed after nine years of war.
            Where can I park near the stadium?
            Prune roses in late winter.
            The defendant declined to testify.
            Jupiter has a faint ring of dust.
            Thanks, that sounds great to me.
            Take two tablets with water after a meal.
            Why does my laptop fan make that noise?
            The novel is narrated by a retired butler.
            Otters hold hands while they sleep.
            Our quarterly meeting moved to Thursday.
            Every even square is divisible by four.
            The night train crosses the border at dawn.
            Who painted the ceiling of this chapel?
            Wool should be washed in cold water.
            Turnout fell in the rural districts.
            He taught his daughter to ride a bicycle.
            Tighten the valve a quarter of a turn.
            We measured the samples at three temperatures.
            Is the library open on public holidays?
            The monsoon arrived a week early.
            Students must hand in two essays a term.
            The film's soundtrack won an award.
            Copper prices rose on weak supply.
            """.split("\n"));

    private final Encoder encoder;
    private final String id;
    private final Side queries;
    private final Side texts;

    @SuppressWarnings("ArrayRecordComponent")
    private record Side(String prefix, float[] centre) {}

    CentredModel(Encoder encoder, String queryPrefix, String textPrefix) {
        this.encoder = encoder;
        queries = side(queryPrefix);
        texts = side(textPrefix);
        id = encoder.name() + "/" + texts.centre().length + "/"
                + HexFormat.of().formatHex(Secrets.sha256(Json.bytes(List.of(queryPrefix, textPrefix))), 0, 4) + "/1";
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public float[] query(String text) {
        float[] sum = new float[queries.centre().length];
        encode(
                        queries,
                        passages(text).stream()
                                .map(sentences -> String.join("", sentences))
                                .toList())
                .forEach(vector -> VectorUtil.add(sum, vector));
        return sum;
    }

    @Override
    public List<List<String>> passages(String text) {
        return Sentences.passages(text);
    }

    @Override
    public boolean isRemote() {
        return encoder.isRemote();
    }

    @Override
    public List<List<float[]>> embed(List<List<String>> passages) {
        List<List<String>> inputs = passages.stream()
                .map(sentences -> sentences.size() == 1
                        ? sentences
                        : Stream.concat(Stream.of(String.join("", sentences)), sentences.stream())
                                .toList())
                .toList();
        Iterator<float[]> vectors =
                encode(texts, inputs.stream().flatMap(List::stream).toList()).iterator();
        return inputs.stream()
                .map(input -> input.stream().map(text -> vectors.next()).toList())
                .toList();
    }

    @Override
    public void close() {
        encoder.close();
    }

    private Side side(String prefix) {
        int dimensions = encoder.encode(List.of(prefix + UNRELATED.get(0))).get(0).length;
        float[] centre = new float[dimensions];
        for (float[] vector : encode(new Side(prefix, new float[dimensions]), UNRELATED)) {
            for (int i = 0; i < dimensions; i++) {
                centre[i] += vector[i] / UNRELATED.size();
            }
        }
        return new Side(prefix, centre);
    }

    private List<float[]> encode(Side side, List<String> inputs) {
        return encoder.encode(inputs.stream().map(text -> side.prefix() + text).toList()).stream()
                .map(vector -> centred(vector, side.centre()))
                .toList();
    }

    /** What the model could make nothing of stays zero, which is like no other vector. */
    private static float[] centred(float[] vector, float[] centre) {
        double length = Math.sqrt(IntStream.range(0, vector.length)
                .mapToDouble(i -> (double) vector[i] * vector[i])
                .sum());
        float[] centred = new float[centre.length];
        if (length == 0) {
            return centred;
        }
        if (vector.length != centre.length || !Double.isFinite(length)) {
            throw EndpointEncoder.failure("gave a vector that is not finite, or of another length than before");
        }
        for (int i = 0; i < vector.length; i++) {
            centred[i] = (float) (vector[i] / length) - centre[i];
        }
        return centred;
    }
}
