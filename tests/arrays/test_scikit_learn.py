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
