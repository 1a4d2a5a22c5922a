import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.Callable;
import weka.attributeSelection.*;
import weka.classifiers.Classifier;
import weka.core.AdditionalMeasureProducer;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.ConverterUtils.DataSource;

/**
 * Times WEKA through its public interface, without start-up or reading. Each line of input is a job,
 * with tabs between: seconds to repeat it for, training file, test file, class, options. Each line of
 * output has the least wall time, the least processor time, the accuracy and the number of rules.
 */
public class WekaTimer {
    public static void main(String[] unused) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = input.readLine()) != null; ) {
            String[] job = line.split("\t");
            double budget = Double.parseDouble(job[0]);
            Instances train = read(job[1]);
            Instances few = new Instances(train, 0, Math.min(500, train.numInstances()));
            String[] options = Arrays.copyOfRange(job, 4, job.length);
            repeat(() -> build(job[3], options, few), budget / 4);
            Timing best = repeat(() -> build(job[3], options, train), budget);
            System.out.println(best.wall + " " + best.processor + " " + judge(best.model, job[2]));
        }
    }

    static class Timing {
        double wall = Double.MAX_VALUE, processor = Double.MAX_VALUE;
        Object model;
    }

    static Timing repeat(Callable<Object> work, double budget) throws Exception {
        Timing best = new Timing();
        long first = processorTime();
        do {
            long wall = System.nanoTime(), processor = processorTime();
            best.model = work.call();
            best.wall = Math.min(best.wall, (System.nanoTime() - wall) / 1e9);
            best.processor = Math.min(best.processor, (processorTime() - processor) / 1e9);
        } while ((processorTime() - first) / 1e9 < budget);
        return best;
    }

    static long processorTime() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    static Object build(String name, String[] options, Instances data) throws Exception {
        if (name.startsWith("weka.classifiers.")) {
            Classifier classifier = (Classifier) Utils.forName(Classifier.class, name, options.clone());
            classifier.buildClassifier(data);
            return classifier;
        }
        ASEvaluation evaluator = ASEvaluation.forName(name, options.clone());
        evaluator.buildEvaluator(data);
        ASSearch search = evaluator instanceof SubsetEvaluator ? new BestFirst() : new Ranker();
        return search.search(evaluator, data);
    }

    static String judge(Object model, String testFile) throws Exception {
        if (!(model instanceof Classifier)) return "nan nan";
        Instances test = read(testFile);
        double right = 0, rules = Double.NaN;
        for (int i = 0; i < test.numInstances(); i++)
            if (((Classifier) model).classifyInstance(test.instance(i)) == test.instance(i).classValue()) right++;
        if (model.getClass().getName().contains(".rules."))
            rules = ((AdditionalMeasureProducer) model).getMeasure("measureNumRules");
        return right / test.numInstances() + " " + rules;
    }

    static Instances read(String path) throws Exception {
        Instances data = DataSource.read(path);
        data.setClassIndex(data.numAttributes() - 1);
        return data;
    }
}
