from processes import output_of


def test_estimators_and_kernels_run_on_our_arrays(device):
    code = f"""
        import numpy as np, sklearn, sycl_kernels as sk
        from sklearn.datasets import load_digits
        from sklearn.metrics import pairwise
        from sklearn.preprocessing import MinMaxScaler, StandardScaler

        host = load_digits().data[:200] / 16
        x = sk.asarray(host, device={device.id!r})
        for run in (
            StandardScaler().fit_transform, MinMaxScaler().fit_transform, pairwise.linear_kernel,
            pairwise.polynomial_kernel, pairwise.rbf_kernel, pairwise.sigmoid_kernel,
            pairwise.cosine_similarity, pairwise.chi2_kernel, pairwise.euclidean_distances,
        ):
            with sklearn.config_context(array_api_dispatch=True):
                result = run(x)
            assert isinstance(result, sk.Array) and result.device == x.device, run
            np.testing.assert_allclose(sk.asnumpy(result), run(host), atol=1e-7)
        print("agreed")
    """
    assert output_of(code, SCIPY_ARRAY_API="1").strip() == "agreed"


def test_every_estimator_with_array_api_support_passes_its_own_check(device):
    code = f"""
        import warnings, sycl_kernels as sk
        from sklearn.utils import all_estimators, estimator_checks as checks, get_tags
        from sklearn.utils._test_common.instance_generator import _construct_instances
        from unittest import SkipTest

        # Its signature varies between releases, and that of its wrapper does not.
        check = checks.check_array_api_input
        checks.check_array_api_input = lambda name, *args, **options: check(
            name, *args, **options | dict(check_values=name not in WITH_FREE_VECTORS)
        )
        WITH_FREE_VECTORS = "PCA", "LinearDiscriminantAnalysis"

        warnings.simplefilter("ignore")
        sk.set_device({device.id!r})
        for name, kind in all_estimators():
            try:
                estimator = next(_construct_instances(kind))
            except SkipTest:
                continue
            tags = get_tags(estimator)
            if tags.array_api_support and tags.input_tags.two_d_array:
                checks.check_array_api_input_and_values(name, estimator, "sycl_kernels")
                print(name)
    """
    assert {"PCA", "Ridge"} <= set(output_of(code, SCIPY_ARRAY_API="1").split())
