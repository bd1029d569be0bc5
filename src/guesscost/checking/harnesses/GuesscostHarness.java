import java.io.File;
import java.io.FileWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;

/** Its arguments begin with CLASS METHOD. Each n gets a new class loader, and so new statics. */
class GuesscostHarness {
    public static void main(String[] args) throws Exception {
        URL[] folder = {new File(args[2]).getParentFile().toURI().toURL()};
        int step = Integer.parseInt(args[4]), last = Integer.parseInt(args[5]);
        for (int n = Integer.parseInt(args[3]); n <= last; n += step) {
            try (URLClassLoader loader = new URLClassLoader(folder, null);
                    FileWriter answers = new FileWriter(args[2], true)) {
                answers.write(call(loader.loadClass(args[0]), args[1], n) + "\n");
            } catch (InvocationTargetException | ExceptionInInitializerError error) {
                fail(error.getCause());
            } catch (VirtualMachineError error) {
                fail(error);
            }
        }
        System.exit(0);
    }

    static Object call(Class<?> owner, String name, int n) throws Exception {
        for (Method method : owner.getDeclaredMethods()) {
            Class<?>[] types = method.getParameterTypes();
            if (!method.getName().equals(name) || types.length != 1) continue;
            if (!types[0].isPrimitive() && !Number.class.isAssignableFrom(types[0])) continue;
            method.setAccessible(true);
            Object self = Modifier.isStatic(method.getModifiers()) ? null : make(owner);
            return method.invoke(self, types[0] == Long.class ? (Object) (long) n : (Object) n);
        }
        throw new NoSuchMethodException(name);
    }

    static Object make(Class<?> type) throws Exception {
        Class<?> outer = Modifier.isStatic(type.getModifiers()) ? null : type.getEnclosingClass();
        Constructor<?> maker =
                outer == null ? type.getDeclaredConstructor() : type.getDeclaredConstructor(outer);
        maker.setAccessible(true);
        return outer == null ? maker.newInstance() : maker.newInstance(make(outer));
    }

    static void fail(Throwable error) {
        String place = Arrays.stream(error.getStackTrace())
                .filter(frame -> !frame.getClassName().matches("(java|jdk|sun)\\..*"))
                .map(frame -> "line " + frame.getLineNumber() + ": ")
                .findFirst()
                .orElse("");
        System.err.println("\n" + place + error);
        System.exit(1);
    }
}
