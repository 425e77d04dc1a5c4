package dev.heartwood.embedding;

import static java.util.stream.Collectors.toMap;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.json.Json;
import dev.heartwood.store.CannotStart;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;
import org.apache.lucene.util.VectorUtil;

/** A model of the BERT family on ONNX Runtime, with its uncased tokenizer. */
final class Bert {
    final WordPiece tokenizer;

    private final OrtEnvironment environment = OrtEnvironment.getEnvironment();
    private final OrtSession session;

    /** Closing the session under a run would crash the whole server. */
    private final ReadWriteLock sessionInUse = new ReentrantReadWriteLock();

    /** A vector for each token, of which the opening mark is number 0. A model that pools for itself gives only one. */
    record States(FloatBuffer values, int dimensions) {
        float[] sum() {
            return sum(0, values.limit() / dimensions);
        }

        float[] sum(int from, int to) {
            float[] sum = new float[dimensions];
            float[] state = new float[dimensions];
            for (int token = from; token < to; token++) {
                values.get(token * dimensions, state);
                VectorUtil.add(sum, state);
            }
            return sum;
        }
    }

    Bert(byte[] model, byte[] tokenizerJson) {
        JsonNode described = Json.read(tokenizerJson, JsonNode.class);
        if (!described.at("/model/type").asText().equals("WordPiece")
                || !described.at("/normalizer/lowercase").asBoolean()
                || !Stream.of("[CLS]", "[SEP]", "[UNK]").allMatch(described.at("/model/vocab")::has)) {
            throw new CannotStart(
                    "tokenizer.json must be BERT's uncased WordPiece. Serve any other model at HEARTWOOD_EMBEDDING_URL.");
        }
        tokenizer = new WordPiece(described
                .at("/model/vocab")
                .propertyStream()
                .collect(toMap(Map.Entry::getKey, token -> token.getValue().intValue())));
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            environment.setTelemetry(false);
            // Requests run side by side, and a pool of the runtime's own would spin on the cores that they need.
            options.setIntraOpNumThreads(1);
            session = environment.createSession(model, options);
        } catch (OrtException e) {
            throw new CannotStart("the embedding model does not load: " + e.getMessage());
        }
    }

    /** One text a run: a quantised model scales its activations over a whole batch, so neighbours would change the vector. */
    States run(int[] tokens) {
        long[] ids = new long[tokens.length + 2];
        ids[0] = tokenizer.id("[CLS]");
        for (int i = 0; i < tokens.length; i++) {
            ids[i + 1] = tokens[i];
        }
        ids[ids.length - 1] = tokenizer.id("[SEP]");
        long[] attended = new long[ids.length];
        Arrays.fill(attended, 1);
        sessionInUse.readLock().lock();
        try (OnnxTensor input = tensor(ids);
                OnnxTensor mask = tensor(attended);
                OnnxTensor types = tensor(new long[ids.length]);
                OrtSession.Result result = session.run(
                        taken(Map.of("input_ids", input, "attention_mask", mask, "token_type_ids", types)))) {
            OnnxTensor states = (OnnxTensor) result.get(0);
            long[] shape = states.getInfo().getShape();
            return new States(states.getFloatBuffer(), (int) shape[shape.length - 1]);
        } catch (OrtException e) {
            throw new IllegalStateException("The embedding model failed", e);
        } finally {
            sessionInUse.readLock().unlock();
        }
    }

    void close() {
        sessionInUse.writeLock().lock();
        try {
            session.close();
        } catch (OrtException e) {
            throw new IllegalStateException("The embedding model does not close", e);
        } finally {
            sessionInUse.writeLock().unlock();
        }
    }

    private Map<String, OnnxTensor> taken(Map<String, OnnxTensor> offered) {
        Map<String, OnnxTensor> inputs = new HashMap<>(offered);
        inputs.keySet().retainAll(session.getInputNames());
        return inputs;
    }

    private OnnxTensor tensor(long[] values) throws OrtException {
        return OnnxTensor.createTensor(environment, LongBuffer.wrap(values), new long[] {1, values.length});
    }
}
